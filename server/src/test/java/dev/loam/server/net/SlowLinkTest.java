package dev.loam.server.net;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.WorldClient;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pacing on narrow and on long links. It judges by bytes, which a busy machine does not change, and prints times. */
class SlowLinkTest {
    @TempDir
    Path data;

    @Test
    void atOneMegabitNoAnswerWaitsBehindHalfASecondOfTerrain() throws Exception {
        double halfSecondBytes = 1e6 / 8 / 2;
        try (TestServer server = new TestServer(data, "world.seed=1", "loading.distance=512");
                Relay relay = new Relay(server, new Relay.Shape(1e6, Duration.ofMillis(40)))) {
            WorldClient ada = server.connect(relay.player("ada"));
            LongSummaryStatistics pingMillis = new LongSummaryStatistics();
            LongSummaryStatistics editMillis = new LongSummaryStatistics();
            DoubleSummaryStatistics queuedBytes = new DoubleSummaryStatistics();
            while (ada.bytesReceived() < 400_000) {
                long began = System.nanoTime();
                CompletableFuture<Duration> ping = ada.ping();
                CompletableFuture<EditResult> edit = ada.setBlock(ada.position().block(), 1);
                Scene.until(() -> {
                    queuedBytes.accept(inFlightBytes(server));
                    return edit.isDone();
                });
                assertThat(await(edit).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
                editMillis.accept((System.nanoTime() - began) / 1_000_000);
                pingMillis.accept(await(ping).toMillis());
            }
            System.out.printf(
                    "1 Mbit/s: pings take %.0f ms, at most %d; edits %.0f ms, at most %d; at most %.0f bytes queued%n",
                    pingMillis.getAverage(),
                    pingMillis.getMax(),
                    editMillis.getAverage(),
                    editMillis.getMax(),
                    queuedBytes.getMax());

            assertThat(ada.wholeView()).as("terrain was streaming throughout").isNotDone();
            assertThat(queuedBytes.getMax()).isLessThan(halfSecondBytes);
        }
    }

    @Test
    void theWindowGrowsToFillFiftyMegabitsOverALongRoundTrip() throws Exception {
        double fillingBytes = 50e6 / 8 * 0.150;
        try (TestServer server = new TestServer(data, "world.seed=1", "loading.distance=512")) {
            await(server.connect(server.player("loader").light()).wholeView());
            try (Relay relay = new Relay(server, new Relay.Shape(50e6, Duration.ofMillis(150)))) {
                WorldClient ada = server.connect(relay.player("ada").light());
                long began = System.nanoTime();
                CompletableFuture<Long> ended = ada.wholeView().thenApply(whole -> System.nanoTime());
                DoubleSummaryStatistics window = new DoubleSummaryStatistics();
                Scene.until(() -> ada.bytesReceived() > 3 * fillingBytes);
                long rampNanos = System.nanoTime() - began;
                long rampBytes = ada.bytesReceived();
                Scene.until(() -> {
                    window.accept(inFlightBytes(server));
                    return ended.isDone();
                });
                System.out.printf(
                        "50 Mbit/s: the first %d bytes in %d ms, then %d at %.1f Mbit/s%n",
                        rampBytes,
                        rampNanos / 1_000_000,
                        ada.bytesReceived() - rampBytes,
                        (ada.bytesReceived() - rampBytes) * 8e3 / (await(ended) - began - rampNanos));

                assertThat(window.getMax()).isGreaterThan(fillingBytes);
            }
        }
    }

    /** Sent and not yet credited: all that an answer could find ahead of it, wherever it is queued. */
    private static double inFlightBytes(TestServer server) {
        return server.server().meters().get("loam.in.flight.bytes").gauge().value();
    }
}
