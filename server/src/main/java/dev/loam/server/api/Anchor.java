package dev.loam.server.api;

import dev.loam.protocol.BlockPos;

/** A place that has zones round it as a player has, and keeps them loaded. It lasts until the server stops. */
public interface Anchor {
    void moveTo(BlockPos at);

    void remove();
}
