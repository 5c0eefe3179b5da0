package dev.loam.server.embed;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A world that runs with no listener and no player, for a job that needs the engine while no server is up. */
public final class OfflineWorld implements AutoCloseable {
    private final Parts parts;
    private final World world;

    private OfflineWorld(Path dataDir, ServerConfig config, WorldConfig settings, Parts parts) throws StartException {
        this.parts = parts;
        MemoryBudget memory = MemoryBudget.of(config.memoryLimitBytes());
        OpenStore folder =
                parts.add(new Location(dataDir, config.database()).open(settings.name(), memory.storeBytes()));
        OpenWorld open = OpenWorld.openForTool(folder, settings);
        RunningWorld running = parts.add(new RunningWorld(
                config,
                settings,
                open,
                Set.copyOf(config.worldNames()),
                List.of(),
                new SimpleMeterRegistry(),
                memory::worldBytes));
        running.start();
        world = running.world();
    }

    /** Creates the world if need be. */
    public static OfflineWorld start(Path dataDir, ServerConfig config, WorldConfig settings) throws StartException {
        Parts parts = new Parts();
        try {
            return new OfflineWorld(dataDir, config, settings, parts);
        } catch (StartException | RuntimeException e) {
            parts.closeAll();
            throw e;
        }
    }

    public World world() {
        return world;
    }

    @Override
    public void close() {
        parts.closeAll();
    }
}
