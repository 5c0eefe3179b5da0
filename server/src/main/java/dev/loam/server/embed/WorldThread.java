package dev.loam.server.embed;

import dev.loam.server.world.World;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Steps a world on the real clock: at each tick, and whenever it is woken. */
final class WorldThread {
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
            while (!abandoned) {
                wakeUps.drainPermits();
                long nextTickNanos = world.step(System.nanoTime());
                if (world.hasStopped()) {
                    break;
                }
                boolean unused = wakeUps.tryAcquire(nextTickNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
            ended.complete(world.hasStopped());
        } catch (InterruptedException | RuntimeException | Error e) {
            ended.completeExceptionally(e);
        }
    }
}
