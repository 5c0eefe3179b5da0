package dev.loam.server.embed.cluster;

import dev.loam.server.storage.WorldStore;
import dev.loam.server.world.World;
import java.util.Set;

/** What runs worlds on this server. Any thread may call, and calls for different worlds overlap. */
public interface Hosting {
    /** Names all the worlds of the cluster. Must not block. */
    void knowOf(Set<String> worlds);

    /** Recovers the world, and returns once it runs. */
    World start(String world, WorldStore store) throws Exception;

    /** Saves for a few seconds at most, and ends the world's threads. */
    void stop(String world);

    /** Ends the world's threads, and saves nothing. */
    void abandon(String world);

    /** The world has stopped, and its lease has moved. */
    void gone(World world);
}
