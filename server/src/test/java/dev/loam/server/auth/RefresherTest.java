package dev.loam.server.auth;

import static dev.loam.server.TestServer.until;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RefresherTest {
    @Test
    void aSourceThatThrowsAnUncheckedExceptionIsReadAgain() {
        AtomicInteger readings = new AtomicInteger();
        try (Refresher refresher = new Refresher(Duration.ofMillis(1))) {
            refresher.repeat("the test's keys", () -> {
                throw new IllegalStateException("reading " + readings.incrementAndGet());
            });
            until(() -> readings.get() >= 3);
        }
    }
}
