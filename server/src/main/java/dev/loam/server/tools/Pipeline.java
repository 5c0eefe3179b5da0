package dev.loam.server.tools;

import dev.loam.server.storage.StorageException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs tasks on several cores, a bounded number at a time, and hands their results over in order. One caller. */
final class Pipeline<T> implements AutoCloseable {
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
    private static final int MAX_PENDING = 2 * THREADS + 2;

    interface Sink<T> {
        void accept(T result) throws IOException, StorageException;
    }

    private final ExecutorService workers = Executors.newFixedThreadPool(THREADS);
    private final Queue<Future<T>> pending = new ArrayDeque<>();
    private final Sink<T> sink;

    Pipeline(Sink<T> sink) {
        this.sink = sink;
    }

    void submit(Callable<T> task) throws IOException, StorageException {
        drainTo(MAX_PENDING - 1);
        pending.add(workers.submit(task));
    }

    void finish() throws IOException, StorageException {
        drainTo(0);
    }

    private void drainTo(int size) throws IOException, StorageException {
        try {
            while (pending.size() > size) {
                sink.accept(pending.remove().get());
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }
}
