/** What the game's systems cost, on a world that one thread steps by hand. */
@NullMarked
package dev.loam.bench.game;

import org.jspecify.annotations.NullMarked;
