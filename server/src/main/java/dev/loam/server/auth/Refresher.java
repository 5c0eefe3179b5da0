package dev.loam.server.auth;

import dev.loam.server.config.Printable;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads keys again and again in the background, and logs a run of failures once. */
public final class Refresher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);

    public interface Source {
        void refresh() throws IOException;
    }

    private final List<ScheduledExecutorService> threads = new ArrayList<>();

    private final Duration period;

    public Refresher(Duration period) {
        this.period = period;
    }

    /** Each source has a thread of its own, so that a slow URL never delays a new local secret. */
    public synchronized void repeat(String what, Source source) {
        ScheduledExecutorService thread =
                Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("loam-keys", true));
        threads.add(thread);
        AtomicBoolean failing = new AtomicBoolean();
        Runnable attempt = () -> {
            try {
                source.refresh();
                if (failing.getAndSet(false)) {
                    LOG.info("Read {} again", what);
                }
            } catch (IOException | RuntimeException e) {
                if (!failing.getAndSet(true) && !thread.isShutdown()) {
                    LOG.warn("Cannot read {}, so the keys stay as they are: {}", what, Printable.of(e.toString()));
                }
            }
        };
        Future<?> unused = thread.scheduleWithFixedDelay(attempt, 0, period.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** On the first source's thread. */
    synchronized void once(Callable<?> task) {
        Future<?> unused = threads.get(0).submit(task);
    }

    /** Waits out a write to the data folder, but not a slow URL. */
    @Override
    public synchronized void close() {
        threads.forEach(ExecutorService::shutdownNow);
        try {
            for (ExecutorService thread : threads) {
                thread.awaitTermination(200, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
