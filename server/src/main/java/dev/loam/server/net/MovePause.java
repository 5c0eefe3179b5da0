package dev.loam.server.net;

import dev.loam.server.world.World;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a crowd's moves gather, as a network card coalesces interrupts. They arrive one by one, and waking the loop for
 * each costs more than reading it. So when they come thick and fast, yet a round of reading finds only a few, the loop
 * pauses for a moment. Moves wait for the tick anyway. Owned by its event loop.
 */
final class MovePause {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** With fewer than this, a pause would gather next to nothing. */
    private static final int CROWD_MOVES_PER_TICK = 200;

    /** A round that finds this many has had its wake-up paid for, and the loop may have no time to spare. */
    private static final int FULL_ROUND_MOVES = 16;

    private final Executor loop;
    private final Runnable endOfRound = this::endRound;
    private long tickStartNanos = System.nanoTime();
    private int movesThisTick;
    private int movesThisRound;
    private boolean crowded;

    MovePause(Executor loop) {
        this.loop = loop;
    }

    void moveRead(long nowNanos) {
        if (nowNanos - tickStartNanos >= World.TICK_NANOS) {
            crowded = movesThisTick >= CROWD_MOVES_PER_TICK;
            tickStartNanos = nowNanos;
            movesThisTick = 0;
        }
        movesThisTick++;
        if (crowded && movesThisRound++ == 0) {
            loop.execute(endOfRound);
        }
    }

    private void endRound() {
        if (movesThisRound < FULL_ROUND_MOVES) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        movesThisRound = 0;
    }
}
