package dev.loam.server.ops.map;

import dev.loam.server.ops.ApiException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The one thread that paints. Linux ignores a Java thread's priority, so it also gives way by resting for as long as
 * each job took: it has half a core at most, and rests longer on a busy machine. Thread-safe.
 */
final class PaintLane implements AutoCloseable {
    /** Each caller that waits has one of the admin API's 16 threads, most of which must stay free. */
    static final int MAX_WAITING = 6;

    private static final String STOPPING = "the server is stopping";

    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            new DefaultThreadFactory("loam-map", true, Thread.MIN_PRIORITY));

    /** Owned by the lane's thread. */
    private long restedAtNanos = System.nanoTime();

    /** Blocks until the job has run, or refuses at once. */
    <T> T run(Callable<T> job) {
        try {
            return thread.submit(() -> restThenRun(job)).get();
        } catch (RejectedExecutionException e) {
            throw ApiException.unavailable(thread.isShutdown() ? STOPPING : MAX_WAITING + " tiles are waiting already");
        } catch (CancellationException e) {
            throw ApiException.unavailable(STOPPING);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ApiException.unavailable(STOPPING);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof InterruptedException) {
                throw ApiException.unavailable(STOPPING);
            }
            throw e.getCause() instanceof ApiException refusal ? refusal : new IllegalStateException(e);
        }
    }

    /** Waits for the job in hand, which may be reading a store that is about to close. */
    @Override
    public void close() {
        thread.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
        try {
            thread.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private <T> T restThenRun(Callable<T> job) throws Exception {
        TimeUnit.NANOSECONDS.sleep(restedAtNanos - System.nanoTime());
        long startNanos = System.nanoTime();
        try {
            return job.call();
        } finally {
            long endNanos = System.nanoTime();
            restedAtNanos = endNanos + (endNanos - startNanos);
        }
    }
}
