/**
 * What a game's own code sees of the server. Start at {@link dev.loam.server.api.GameModule}. Apart from generators,
 * all of a module runs on its world's thread, one callback at a time, and must not block.
 */
@NullMarked
package dev.loam.server.api;

import org.jspecify.annotations.NullMarked;
