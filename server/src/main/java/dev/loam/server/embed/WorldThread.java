package dev.loam.server.embed;

import dev.loam.server.world.World;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Steps a world on the real clock: at each tick, when a commit is due, and whenever it is woken. */
final class WorldThread {
    /** A world at rest runs its ticks in bunches, since waking with cold caches costs ten times what such a tick does. */
    private static final int TICKS_AT_REST = 5;

    private final Semaphore wakeUps = new Semaphore(0);
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean abandoned;

    void start(World world) {
        new Thread(() -> run(world), "loam-world-" + world.name()).start();
    }

    /** For any thread, after it has left the world a task. */
    void wake() {
        wakeUps.release();
    }

    /** Ends the thread without waiting for the world to finish saving. */
    void abandon() {
        abandoned = true;
        wake();
    }

    /** Completes with whether the world saved everything, or fails with what a step threw. */
    CompletableFuture<Boolean> ended() {
        return ended;
    }

    private void run(World world) {
        try {
            int ticks = 1;
            boolean woken = false;
            while (!abandoned) {
                woken |= wakeUps.drainPermits() > 0;
                long stepNanos = System.nanoTime();
                long nextTickNanos = world.step(stepNanos, ticks);
                if (world.hasStopped()) {
                    break;
                }
                // What woke it may have left work for the next tick, which the status does not show yet.
                ticks = !woken && world.isAtRest() ? TICKS_AT_REST : 1;
                long restNanos =
                        Math.min(world.nanosUntilCommit(), nextTickNanos - stepNanos + (ticks - 1) * World.TICK_NANOS);
                woken = wakeUps.tryAcquire(stepNanos + restNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
            ended.complete(world.hasStopped());
        } catch (InterruptedException | RuntimeException | Error e) {
            ended.completeExceptionally(e);
        }
    }
}
