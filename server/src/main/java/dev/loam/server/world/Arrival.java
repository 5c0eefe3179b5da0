package dev.loam.server.world;

import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Somebody who has proved who they are, and what they ask for.
 *
 * @param viewDistance in blocks, as the protocol has it: unsigned, and 0 for the server's own
 * @param start a place that they are entitled to start at
 */
public record Arrival(
        String name,
        Set<Scope> scopes,
        int viewDistance,
        @Nullable Position start) {}
