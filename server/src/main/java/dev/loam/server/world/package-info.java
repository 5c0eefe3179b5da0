/**
 * The tick: who holds which chunks, loading and unloading them, tickets, edits and their commits. Everything here
 * belongs to the world's one thread unless it says otherwise. That thread does no I/O and never waits, and its clocks
 * and executors are given to it, so a test can step it by hand.
 */
@NullMarked
package dev.loam.server.world;

import org.jspecify.annotations.NullMarked;
