package dev.loam.server.auth;

import dev.loam.server.config.Printable;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads keys again and again in the background, and logs a run of failures once. */
final class Refresher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);

    interface Source {
        void refresh() throws IOException;
    }

    /** Two threads, so that a slow URL never delays a new local secret. */
    private final ScheduledExecutorService threads =
            new ScheduledThreadPoolExecutor(2, new DefaultThreadFactory("loam-keys", true));

    private final Duration period;

    Refresher(Duration period) {
        this.period = period;
    }

    void repeat(String what, Source source) {
        AtomicBoolean failing = new AtomicBoolean();
        Runnable attempt = () -> {
            try {
                source.refresh();
                if (failing.getAndSet(false)) {
                    LOG.info("Read {} again", what);
                }
            } catch (IOException | RuntimeException e) {
                if (!failing.getAndSet(true) && !threads.isShutdown()) {
                    LOG.warn("Cannot read {}, so the keys stay as they are: {}", what, Printable.of(e.toString()));
                }
            }
        };
        Future<?> unused = threads.scheduleWithFixedDelay(attempt, 0, period.toNanos(), TimeUnit.NANOSECONDS);
    }

    void once(Callable<?> task) {
        Future<?> unused = threads.submit(task);
    }

    /** Waits out a write to the data folder, but not a slow URL. */
    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(200, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
