package dev.loam.server.embed;

import dev.loam.server.world.World;
import java.util.Map;

/** What a server hides from a program that embeds it. */
public final class Inside {
    private Inside() {}

    public static Map<String, World> worlds(LoamServer server) {
        return server.engines();
    }
}
