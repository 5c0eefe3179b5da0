package dev.loam.server.world;

import java.util.concurrent.TimeUnit;

/**
 * A rate limit that tolerates lag. An action costs the time that it should have taken; time is earned as it passes,
 * and some can be saved up. Owned by one thread.
 */
public final class Allowance {
    private static final long USUAL_BURST_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final long burstNanos;

    /** The moment up to which time has been spent. */
    private long spentUntilNanos;

    /** Starts full. */
    public Allowance(long burstNanos, long nowNanos) {
        this.burstNanos = burstNanos;
        spentUntilNanos = nowNanos - burstNanos;
    }

    /** An allowance with the five seconds' burst that the protocol promises. */
    public static Allowance forClient(long nowNanos) {
        return new Allowance(USUAL_BURST_NANOS, nowNanos);
    }

    public static double costNanos(double amount, double perSecond) {
        return amount / perSecond * TimeUnit.SECONDS.toNanos(1);
    }

    boolean isFull(long nowNanos) {
        return nowNanos - spentUntilNanos >= burstNanos;
    }

    /** Spends nothing, and returns false, if there is not enough. */
    public boolean spend(double costNanos, long nowNanos) {
        long savedNanos = Math.min(burstNanos, nowNanos - spentUntilNanos);
        if (costNanos > savedNanos) {
            return false;
        }
        spentUntilNanos = nowNanos - savedNanos + (long) costNanos;
        return true;
    }
}
