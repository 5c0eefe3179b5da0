/**
 * Where bots go: pure functions of a seed, a bot's index and the time, which know nothing of any server. Places are in
 * blocks from the middle of the run. Any thread may call.
 */
@NullMarked
package dev.loam.sim.path;

import org.jspecify.annotations.NullMarked;
