package dev.loam.server.net;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets reads gather, as a network card coalesces interrupts. A crowd's moves and a rush of joiners' credits arrive one by
 * one, and waking the loop for each costs more than reading it. So when they come thick and fast, yet a round of reading
 * finds only a few, the loop pauses for a moment. Owned by its event loop.
 */
final class ReadPause {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** Reads that are further apart than this on average would gather next to nothing in a pause. */
    private static final long CLOSE_GAP_NANOS = PAUSE_NANOS / 2;

    /** The average follows about this many reads. */
    private static final int RECENT_READS = 32;

    /** A round that finds this many has had its wake-up paid for, and the loop may have no time to spare. */
    private static final int FULL_ROUND_READS = 16;

    private final Executor loop;
    private final Runnable endOfRound = this::endRound;
    private long lastReadNanos = System.nanoTime();
    private long meanGapNanos = PAUSE_NANOS;
    private int readsThisRound;

    ReadPause(Executor loop) {
        this.loop = loop;
    }

    /** A socket has been read. */
    void read(long nowNanos) {
        meanGapNanos += (Math.min(nowNanos - lastReadNanos, 4 * PAUSE_NANOS) - meanGapNanos) / RECENT_READS;
        lastReadNanos = nowNanos;
        if (meanGapNanos < CLOSE_GAP_NANOS && readsThisRound++ == 0) {
            loop.execute(endOfRound);
        }
    }

    private void endRound() {
        if (readsThisRound < FULL_ROUND_READS) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        readsThisRound = 0;
    }
}
