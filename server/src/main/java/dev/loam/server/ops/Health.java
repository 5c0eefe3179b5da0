package dev.loam.server.ops;

import dev.loam.server.world.WorldStatus;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges the server by the numbers that its world publishes, so that asking never touches the tick. Thread-safe. */
final class Health {
    static final int STALL_SECONDS = 10;

    private @Nullable Supplier<WorldStatus> world;
    private boolean stopping;
    private long ticks = -1;
    private long tickedAtNanos;
    private long stalledSeconds;

    synchronized void started(Supplier<WorldStatus> world) {
        this.world = world;
    }

    synchronized void stopping() {
        stopping = true;
    }

    /** To be called about once a second. */
    synchronized void sample(long nowNanos) {
        if (world == null) {
            return;
        }
        long latest = world.get().ticks();
        if (latest != ticks) {
            ticks = latest;
            tickedAtNanos = nowNanos;
        }
        stalledSeconds = TimeUnit.NANOSECONDS.toSeconds(nowNanos - tickedAtNanos);
    }

    /** What a restart might cure. A full disk is not among that. */
    synchronized @Nullable String whyNotAlive() {
        return stalledSeconds >= STALL_SECONDS ? "the world has not ticked for " + stalledSeconds + " s" : null;
    }

    synchronized @Nullable String whyNotRunning() {
        if (stopping) {
            return "the server is stopping";
        }
        return world == null ? "the server is starting" : null;
    }

    synchronized @Nullable String whyNotReady() {
        if (stopping || world == null) {
            return whyNotRunning();
        }
        String failure = world.get().storageFailure();
        return failure == null ? whyNotAlive() : "storage cannot be written: " + failure;
    }
}
