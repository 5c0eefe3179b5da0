package dev.loam.server.world;

import dev.loam.server.config.WorldConfig;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What every part of one world shares: the step's time, the settings, and the ways to other threads and back. */
final class WorldContext {
    private final Surroundings surroundings;
    private final Inbox inbox = new Inbox();
    private final Outbox outbox;
    private final WorldMetrics metrics;
    private WorldConfig config;
    private long nowNanos;

    WorldContext(WorldConfig config, Surroundings surroundings, long nowNanos) {
        this.config = config;
        this.surroundings = surroundings;
        this.nowNanos = nowNanos;
        outbox = new Outbox(surroundings.audiences());
        metrics = new WorldMetrics(config.name(), surroundings.meters());
    }

    long nowNanos() {
        return nowNanos;
    }

    void advanceTo(long nanos) {
        nowNanos = nanos;
    }

    WorldConfig config() {
        return config;
    }

    void reconfigure(WorldConfig changed) {
        config = changed;
    }

    Surroundings surroundings() {
        return surroundings;
    }

    int workerCount() {
        return surroundings.workerCount();
    }

    Inbox inbox() {
        return inbox;
    }

    Outbox outbox() {
        return outbox;
    }

    WorldMetrics metrics() {
        return metrics;
    }

    /** From any thread: has the world's thread do something at once. */
    void post(Runnable task) {
        inbox.post(task);
        surroundings.wake().run();
    }

    /** Runs a job on a worker, and then its sequel on the world's thread. */
    <T> void onWorker(Supplier<T> job, Consumer<T> then) {
        run(surroundings.workers(), job, then);
    }

    <T> void onWriter(Supplier<T> job, Consumer<T> then) {
        run(surroundings.writer(), job, then);
    }

    /** A job that throws is a bug, and fails the step as any other would. */
    private <T> void run(Executor executor, Supplier<T> job, Consumer<T> then) {
        executor.execute(() -> {
            try {
                T result = job.get();
                post(() -> then.accept(result));
            } catch (RuntimeException | Error e) {
                post(() -> {
                    throw new IllegalStateException("a job of the world failed", e);
                });
            }
        });
    }
}
