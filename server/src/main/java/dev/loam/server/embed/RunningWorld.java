package dev.loam.server.embed;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.Audience;
import dev.loam.server.world.Surroundings;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A world and the threads that run it. Their queues are bounded by the world, which limits its jobs in flight. */
final class RunningWorld implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningWorld.class);

    /** Container runtimes wait ten seconds before they kill, and there is more to close after this. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(6);

    private final ExecutorService workers;
    private final ExecutorService writer =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("loam-writer", true));
    private final WorldThread thread = new WorldThread();
    private final World world;
    private @Nullable CompletableFuture<Boolean> savedInTime;

    RunningWorld(
            ServerConfig config,
            WorldConfig settings,
            OpenWorld open,
            Set<String> worldNames,
            List<? extends Audience> audiences,
            MeterRegistry meters,
            LongSupplier memoryBytes)
            throws StartException {
        int workerCount = Runtime.getRuntime().availableProcessors();
        workers = Executors.newFixedThreadPool(workerCount, new DefaultThreadFactory("loam-worker", true));
        Surroundings surroundings = new Surroundings(
                thread::wake,
                InstantSource.system(),
                workers,
                workerCount,
                writer,
                audiences,
                worldNames,
                meters,
                memoryBytes,
                config.network().messagesPerSecond());
        world = new World(settings, open.ground(), surroundings, System.nanoTime());
    }

    /** Must come before {@link #close}. */
    void start() {
        thread.start(world);
    }

    World world() {
        return world;
    }

    /** Completes with whether everything was saved, or fails with what the engine threw. */
    CompletableFuture<Boolean> ended() {
        return thread.ended();
    }

    /** As {@link #ended}, with a failure counted as not having saved. Each call gives a new future. */
    CompletableFuture<Boolean> saved() {
        return ended().exceptionally(failure -> false);
    }

    /** Starts the clock on saving everything, if that has not been done. */
    CompletableFuture<Boolean> beginStopping() {
        if (savedInTime == null) {
            world.stop();
            savedInTime = saved().completeOnTimeout(false, STOP_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
        }
        return savedInTime;
    }

    @Override
    public void close() {
        if (!beginStopping().join()) {
            LOG.warn("Stopping before all was saved. Acknowledged edits are in the journal, for the next start.");
        }
        abandon();
    }

    /** Ends the threads, whatever is unsaved. */
    void abandon() {
        thread.abandon();
        saved().join();
        world.admin().close();
        workers.shutdownNow();
        writer.shutdown();
    }
}
