package dev.loam.server.ops;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Threads for one kind of request, so that a flood of another kind cannot hold it up. Thread-safe. */
final class Lane implements AutoCloseable {
    static final int MAX_IN_FLIGHT = 64;

    private final Semaphore room = new Semaphore(MAX_IN_FLIGHT);
    private final ThreadPoolExecutor pool;

    Lane(String name, int threads) {
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
    }

    void run(Supplier<Response> work, Consumer<Response> reply) {
        if (!room.tryAcquire()) {
            reply.accept(Response.error(
                    HttpResponseStatus.SERVICE_UNAVAILABLE, MAX_IN_FLIGHT + " requests are in flight already"));
            return;
        }
        pool.execute(() -> {
            try {
                reply.accept(work.get());
            } finally {
                room.release();
            }
        });
    }

    /** Interrupts the handlers, and gives them a moment to say so to their callers. */
    @Override
    public void close() {
        pool.shutdownNow();
        try {
            pool.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
