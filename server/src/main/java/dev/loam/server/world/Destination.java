package dev.loam.server.world;

import dev.loam.protocol.Position;
import org.jspecify.annotations.Nullable;

/** Where a player is sent: a world, and a place in it, or null for its spawn. */
public record Destination(String world, @Nullable Position position) {}
