package dev.loam.sim;

import dev.loam.sim.report.Tally;
import java.util.concurrent.TimeUnit;

/** What all the bots of a run share: the tally, a clock, and whether time is up. Any thread may call. */
final class Stage {
    final Tally tally;
    private final long startNanos = System.nanoTime();
    private volatile int firstReadyMillis = Integer.MAX_VALUE;
    private volatile boolean timeIsUp;

    Stage(Tally tally) {
        this.tally = tally;
    }

    int millis() {
        return (int) TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    /** A bot is ready to play its part. The run's time counts from the first. */
    synchronized void ready() {
        firstReadyMillis = Math.min(firstReadyMillis, millis());
    }

    int firstReadyMillis() {
        return firstReadyMillis;
    }

    boolean timeIsUp() {
        return timeIsUp;
    }

    void callTime() {
        timeIsUp = true;
    }
}
