/**
 * The loam-sim command and its bots. The main thread starts, watches and reports; each bot and its behaviour belong to one event loop.
 */
@NullMarked
package dev.loam.sim;

import org.jspecify.annotations.NullMarked;
