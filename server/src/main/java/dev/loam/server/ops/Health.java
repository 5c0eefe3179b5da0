package dev.loam.server.ops;

import dev.loam.server.world.WorldStatus;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges the server by the numbers that its worlds publish, so that asking never touches the tick. Thread-safe. */
final class Health {
    static final int STALL_SECONDS = 10;

    private final Map<Supplier<WorldStatus>, Pulse> pulses = new HashMap<>();
    private Collection<Supplier<WorldStatus>> worlds = List.of();
    private Supplier<@Nullable String> dependency = () -> null;
    private boolean started;
    private boolean stopping;

    private static final class Pulse {
        long ticks = -1;
        long tickedAtNanos;
        long stalledSeconds;
    }

    synchronized void started(Collection<Supplier<WorldStatus>> statuses) {
        worlds = statuses;
        started = true;
    }

    synchronized void dependOn(Supplier<@Nullable String> trouble) {
        dependency = trouble;
    }

    synchronized void stopping() {
        stopping = true;
    }

    /** To be called about once a second. */
    synchronized void sample(long nowNanos) {
        pulses.keySet().retainAll(worlds);
        for (Supplier<WorldStatus> status : worlds) {
            Pulse world = pulses.computeIfAbsent(status, key -> new Pulse());
            long latest = status.get().ticks();
            if (latest != world.ticks) {
                world.ticks = latest;
                world.tickedAtNanos = nowNanos;
            }
            world.stalledSeconds = TimeUnit.NANOSECONDS.toSeconds(nowNanos - world.tickedAtNanos);
        }
    }

    /** What a restart might cure. A full disk is not among that. */
    synchronized @Nullable String whyNotAlive() {
        long stalled = pulses.values().stream()
                .mapToLong(world -> world.stalledSeconds)
                .max()
                .orElse(0);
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
        for (Supplier<WorldStatus> status : worlds) {
            String failure = status.get().storageFailure();
            if (failure != null) {
                return "storage cannot be written: " + failure;
            }
        }
        String trouble = dependency.get();
        return trouble != null ? trouble : whyNotAlive();
    }
}
