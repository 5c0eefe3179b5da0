package dev.loam.server.ops;

import dev.loam.server.world.WorldStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges the server by the numbers that its worlds publish, so that asking never touches the tick. Thread-safe. */
final class Health {
    static final int STALL_SECONDS = 10;

    private final List<Pulse> worlds = new ArrayList<>();
    private boolean started;
    private boolean stopping;

    private static final class Pulse {
        final Supplier<WorldStatus> status;
        long ticks = -1;
        long tickedAtNanos;
        long stalledSeconds;

        Pulse(Supplier<WorldStatus> status) {
            this.status = status;
        }
    }

    synchronized void started(List<Supplier<WorldStatus>> statuses) {
        statuses.forEach(status -> worlds.add(new Pulse(status)));
        started = true;
    }

    synchronized void stopping() {
        stopping = true;
    }

    /** To be called about once a second. */
    synchronized void sample(long nowNanos) {
        for (Pulse world : worlds) {
            long latest = world.status.get().ticks();
            if (latest != world.ticks) {
                world.ticks = latest;
                world.tickedAtNanos = nowNanos;
            }
            world.stalledSeconds = TimeUnit.NANOSECONDS.toSeconds(nowNanos - world.tickedAtNanos);
        }
    }

    /** What a restart might cure. A full disk is not among that. */
    synchronized @Nullable String whyNotAlive() {
        long stalled =
                worlds.stream().mapToLong(world -> world.stalledSeconds).max().orElse(0);
        return stalled >= STALL_SECONDS ? "a world has not ticked for " + stalled + " s" : null;
    }

    synchronized @Nullable String whyNotRunning() {
        if (stopping) {
            return "the server is stopping";
        }
        return started ? null : "the server is starting";
    }

    synchronized @Nullable String whyNotReady() {
        if (stopping || !started) {
            return whyNotRunning();
        }
        for (Pulse world : worlds) {
            String failure = world.status.get().storageFailure();
            if (failure != null) {
                return "storage cannot be written: " + failure;
            }
        }
        return whyNotAlive();
    }
}
