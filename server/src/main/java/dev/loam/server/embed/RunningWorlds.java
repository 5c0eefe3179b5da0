package dev.loam.server.embed;

import dev.loam.server.api.GameModule;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.world.Audience;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The worlds that run on this server now. Each has its own threads and an equal share of memory, so that none can stall
 * another. Thread-safe, and different worlds may start and stop side by side.
 */
final class RunningWorlds implements AutoCloseable {
    private final Path folder;
    private final List<Supplier<GameModule>> ownModules;
    private final List<? extends Audience> audiences;
    private final MeterRegistry meters;
    private final long memoryBytes;
    private final Map<String, RunningWorld> running = new LinkedHashMap<>();
    private final Map<String, Supplier<WorldStatus>> statuses = new ConcurrentHashMap<>();
    private final Set<String> worldNames = new ConcurrentSkipListSet<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private volatile ServerConfig config;
    private volatile Map<String, World> byName = Map.of();
    private volatile boolean savedAll = true;
    private boolean closed;

    RunningWorlds(
            ServerConfig config,
            Path folder,
            List<Supplier<GameModule>> ownModules,
            List<? extends Audience> audiences,
            MeterRegistry meters,
            long memoryBytes) {
        this.config = config;
        worldNames.addAll(config.worldNames());
        this.folder = folder;
        this.ownModules = ownModules;
        this.audiences = audiences;
        this.meters = meters;
        this.memoryBytes = memoryBytes;
    }

    /** Recovers a world that the configuration names, and runs it. */
    World start(String name, WorldStore store) throws StartException {
        WorldConfig settings = settingsOf(name);
        List<GameModule> modules = new ArrayList<>(Modules.find(folder, settings));
        ownModules.forEach(module -> modules.add(module.get()));
        OpenWorld open = OpenWorld.open(store, settings, modules, InstantSource.system());
        RunningWorld made = new RunningWorld(
                config, settings, open, Collections.unmodifiableSet(worldNames), audiences, meters, this::shareBytes);
        made.start();
        if (!add(made)) {
            made.abandon();
            throw StartException.failed("the server is stopping", null);
        }
        if (!settingsOf(name).equals(settings)) {
            var unusedReload = made.world().admin().reconfigure(settingsOf(name));
        }
        var unused = made.ended().exceptionally(thrown -> !failure.complete(thrown));
        return made.world();
    }

    /** Returns once the world has saved, or has been given up on. */
    void stop(String name) {
        remove(name).ifPresent(this::stop);
    }

    void abandon(String name) {
        remove(name).ifPresent(world -> {
            world.abandon();
            dropGauges(name);
        });
    }

    /** Tells the games of all the worlds that there are, wherever they run. */
    void knowOf(Set<String> names) {
        worldNames.addAll(names);
        worldNames.retainAll(names);
    }

    /** For the worlds that start from now on. */
    void reconfigure(ServerConfig fresh) {
        config = fresh;
    }

    /** As of now, in the order in which they started. */
    Map<String, World> byName() {
        return byName;
    }

    /** A live view. */
    Collection<Supplier<WorldStatus>> statuses() {
        return statuses.values();
    }

    /** The handler runs on a thread of its own, so it may close the server. */
    void onFailure(Consumer<Throwable> handler) {
        var unused = failure.thenAcceptAsync(handler, task -> new Thread(task, "loam-failure").start());
    }

    /** For after {@link #close}. */
    boolean savedEverything() {
        return savedAll && !failure.isDone();
    }

    /** They save side by side, within one time limit. */
    @Override
    public void close() {
        List<RunningWorld> last;
        synchronized (this) {
            closed = true;
            last = List.copyOf(running.values());
            running.clear();
        }
        for (RunningWorld world : last) {
            var unused = world.beginStopping();
        }
        last.forEach(this::stop);
    }

    private void stop(RunningWorld world) {
        world.close();
        dropGauges(world.world().name());
        if (!world.saved().join()) {
            savedAll = false;
        }
    }

    private WorldConfig settingsOf(String name) {
        return config.worlds().stream()
                .filter(world -> world.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** A server that stands alone is about to run them all. */
    private long shareBytes() {
        return memoryBytes / (config.database() == null ? config.worlds().size() : Math.max(1, byName.size()));
    }

    private synchronized boolean add(RunningWorld world) {
        if (!closed) {
            running.put(world.world().name(), world);
            statuses.put(world.world().name(), world.world()::status);
            publish();
        }
        return !closed;
    }

    private synchronized Optional<RunningWorld> remove(String name) {
        Optional<RunningWorld> removed = Optional.ofNullable(running.remove(name));
        statuses.remove(name);
        publish();
        return removed;
    }

    private void publish() {
        Map<String, World> worlds = new LinkedHashMap<>();
        running.forEach((name, world) -> worlds.put(name, world.world()));
        byName = Collections.unmodifiableMap(worlds);
    }

    /** Its next owner reports them. Its counters stay, and go on rising if it comes back. */
    private void dropGauges(String world) {
        if (config.database() != null) {
            meters.getMeters().stream()
                    .filter(meter ->
                            meter instanceof Gauge && world.equals(meter.getId().getTag("world")))
                    .forEach(meters::remove);
        }
    }
}
