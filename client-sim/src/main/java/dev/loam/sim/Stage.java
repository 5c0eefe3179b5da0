package dev.loam.sim;

import dev.loam.sim.report.Tally;
import java.util.concurrent.TimeUnit;

/** What all the bots of a run share: the tally, a clock, and whether time is up. Any thread may call. */
final class Stage {
    final Tally tally;
    private final long startNanos = System.nanoTime();
    private volatile boolean timeIsUp;

    Stage(Tally tally) {
        this.tally = tally;
    }

    int millis() {
        return (int) TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    boolean timeIsUp() {
        return timeIsUp;
    }

    void callTime() {
        timeIsUp = true;
    }
}
