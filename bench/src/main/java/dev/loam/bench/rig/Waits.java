package dev.loam.bench.rig;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waiting that always ends. */
public final class Waits {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private Waits() {}

    public static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw new BenchFailure("interrupted");
        }
    }

    public static <T> T get(Future<T> future, String what) {
        try {
            return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException | InterruptedException e) {
            throw new BenchFailure("gave up waiting for " + what);
        } catch (ExecutionException e) {
            throw new BenchFailure("while waiting for " + what + ": " + e.getCause());
        }
    }

    public static void until(Condition condition, Duration interval, String what) throws IOException {
        long startNanos = System.nanoTime();
        while (!condition.holds()) {
            BenchFailure.require(secondsSince(startNanos) < PATIENCE.toSeconds(), "gave up waiting for %s", what);
            sleep(interval);
        }
    }

    public static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    /** Something that may become true. */
    public interface Condition {
        boolean holds() throws IOException;
    }
}
