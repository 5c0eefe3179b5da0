/**
 * Runs a world's game modules: their data, zones, block updates, networks and entities. The rest of the world calls
 * {@link dev.loam.server.world.game.Game}, and is called through {@link dev.loam.server.world.game.Host}. Everything
 * here belongs to the world's thread.
 */
@NullMarked
package dev.loam.server.world.game;

import org.jspecify.annotations.NullMarked;
