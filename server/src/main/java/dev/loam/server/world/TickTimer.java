package dev.loam.server.world;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Counter;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Times the phases of each step. A tick's time is that of all the steps since the tick before, so none is hidden. */
final class TickTimer {
    enum Phase {
        INBOX,
        GAME,
        UPKEEP,
        CROWD,
        LOADING,
        SAVING
    }

    private final WorldMetrics metrics;
    private final Clock stopwatch;
    private final Map<Phase, Counter> seconds = new EnumMap<>(Phase.class);
    private long lapStartNanos;
    private long tickNanos;

    TickTimer(WorldMetrics metrics, Clock stopwatch) {
        this.metrics = metrics;
        this.stopwatch = stopwatch;
        for (Phase phase : Phase.values()) {
            seconds.put(phase, metrics.phaseSeconds(phase));
        }
    }

    void start() {
        lapStartNanos = stopwatch.monotonicTime();
    }

    void finish(Phase phase) {
        long now = stopwatch.monotonicTime();
        Objects.requireNonNull(seconds.get(phase)).increment((now - lapStartNanos) / 1e9);
        tickNanos += now - lapStartNanos;
        lapStartNanos = now;
    }

    void finishTick() {
        metrics.ticks.increment();
        metrics.tickTime.record(tickNanos, TimeUnit.NANOSECONDS);
        tickNanos = 0;
    }
}
