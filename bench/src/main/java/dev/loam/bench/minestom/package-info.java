/** Minestom as a contender: a server, which runs in a process of its own, and its bots, on one event loop. */
@NullMarked
package dev.loam.bench.minestom;

import org.jspecify.annotations.NullMarked;
