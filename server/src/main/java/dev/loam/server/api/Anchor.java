package dev.loam.server.api;

import dev.loam.protocol.BlockPos;

/**
 * A place that has zones round it as a player has, and keeps them loaded. It lasts until it is removed or the world
 * stops. It may be kept between callbacks, and used only inside one.
 */
public interface Anchor {
    /** Throws for a place outside the world, and once the anchor has been removed. */
    void moveTo(BlockPos at);

    void remove();
}
