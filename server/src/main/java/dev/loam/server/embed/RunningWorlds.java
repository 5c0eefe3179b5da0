package dev.loam.server.embed;

import dev.loam.server.api.GameModule;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.Audience;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldStatus;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A server's worlds. Each has its own threads and an equal share of memory, so that none can stall another. */
final class RunningWorlds implements AutoCloseable {
    private final List<RunningWorld> running = new ArrayList<>();
    private final Map<String, World> byName = new LinkedHashMap<>();

    void start(
            ServerConfig config,
            DataFolder folder,
            List<Supplier<GameModule>> ownModules,
            List<? extends Audience> audiences,
            MeterRegistry meters,
            long memoryBytes)
            throws StartException {
        long shareBytes = memoryBytes / config.worlds().size();
        try {
            for (WorldConfig world : config.worlds()) {
                List<GameModule> modules = new ArrayList<>(Modules.find(folder.path(), world));
                ownModules.forEach(module -> modules.add(module.get()));
                OpenWorld open = OpenWorld.open(folder.store(), world, modules, InstantSource.system());
                RunningWorld made = new RunningWorld(config, world, open, audiences, meters, shareBytes);
                running.add(made);
                byName.put(world.name(), made.world());
            }
        } finally {
            // After a failure too, since a world stops by being stepped.
            running.forEach(RunningWorld::start);
        }
    }

    Map<String, World> byName() {
        return Collections.unmodifiableMap(byName);
    }

    List<Supplier<WorldStatus>> statuses() {
        return byName.values().stream()
                .<Supplier<WorldStatus>>map(world -> world::status)
                .toList();
    }

    /** The handler runs on a thread of its own, so it may close the server. */
    void onFailure(Consumer<Throwable> handler) {
        for (RunningWorld world : running) {
            var unused = world.ended().exceptionallyAsync(failure -> {
                handler.accept(failure);
                return false;
            });
        }
    }

    /** For after {@link #close}. */
    boolean savedEverything() {
        return running.stream().allMatch(world -> world.saved().join());
    }

    /** They save side by side, within one time limit. */
    @Override
    public void close() {
        for (RunningWorld world : running) {
            var unused = world.beginStopping();
        }
        running.forEach(RunningWorld::close);
    }
}
