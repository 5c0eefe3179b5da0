package dev.loam.server.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.server.auth.Secrets;
import dev.loam.server.world.WorldStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpsServerTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @TempDir
    Path data;

    private final Metrics metrics = new Metrics();
    private OpsServer ops;

    @AfterEach
    void stop() {
        if (ops != null) {
            ops.close();
        }
        metrics.close();
    }

    @Test
    void readinessSaysWhyNotWhileStartingStoppingOrUnableToWrite() throws IOException {
        Http http = open(Duration.ofMinutes(1));
        AtomicReference<String> failure = new AtomicReference<>();
        assertThat(http.get("/readyz")).startsWith("503").contains("starting");
        assertThat(http.get("/api/status")).startsWith("503").contains("starting");

        ops.started(List.of(() -> status(1, failure.get())));
        assertThat(http.get("/readyz")).startsWith("200");
        failure.set("No space left on device");
        assertThat(http.get("/readyz")).startsWith("503").contains("No space left");
        assertThat(http.get("/healthz")).startsWith("200");

        ops.stopping();
        assertThat(http.get("/readyz")).startsWith("503").contains("stopping");
    }

    @Test
    void healthFailsOnceTheTickHasStalledAndRecoversWithIt() {
        AtomicLong ticks = new AtomicLong();
        Health health = new Health();
        health.started(List.of(() -> status(ticks.get(), null)));
        health.sample(0);
        health.sample(SECONDS.toNanos(9));
        assertThat(health.whyNotAlive()).isNull();

        health.sample(SECONDS.toNanos(10));
        assertThat(health.whyNotAlive()).contains("not ticked for 10 s").isEqualTo(health.whyNotReady());

        ticks.incrementAndGet();
        health.sample(SECONDS.toNanos(11));
        assertThat(health.whyNotAlive()).isNull();
    }

    @Test
    void theProbeListenerServesNothingElseEvenToTheAdmin() throws IOException {
        Http admin = running();
        ops.routes().get("/map", request -> Map.of());
        Http probes = new Http(ops.listenForProbes(ANY_PORT), admin.token());

        assertThat(probes.get("/metrics")).contains("jvm_memory_used_bytes");
        assertThat(probes.get("/healthz")).startsWith("200");
        assertThat(probes.call("HEAD /readyz", "")).startsWith("200").endsWith("\r\n\r\n");
        for (String path : List.of("/api/echo", "/map")) {
            assertThat(admin.get(path)).startsWith("200");
            assertThat(probes.get(path)).startsWith("404");
        }
    }

    @Test
    void whatIsNotAProperRequestGetsAnErrorInJson() throws IOException {
        Http http = running();
        ops.routes().get("/api/bug", request -> List.of().get(0));

        assertThat(Http.finish(http.send("hello there\r\n\r\n")))
                .startsWith("400")
                .contains("{\"error\":");
        assertThat(http.get("/api/echo?x=%zz")).startsWith("400");
        assertThat(http.call("PUT /api/echo", "")).startsWith("405").contains("allow: GET");
        assertThat(http.get("/api/bug")).startsWith("500").doesNotContain("Exception");
        assertThat(http.call("GET /api/echo", " ".repeat(Connection.MAX_BODY_BYTES)))
                .startsWith("200");
        try (Socket tooBig = http.begin("GET /api/echo", " ".repeat(Connection.MAX_BODY_BYTES + 1))) {
            assertThat(new String(tooBig.getInputStream().readNBytes(12), UTF_8))
                    .endsWith("413");
        }
    }

    @Test
    void aConnectionThatNeverFinishesARequestIsClosedHoweverItTrickles() throws IOException {
        Http http = open(Duration.ofMillis(200));
        assertThat(Http.finish(http.send(""))).isEmpty();
        try (Socket slow = http.send("GET /healthz HTTP/1.1\r\nX: ")) {
            Awaitility.await()
                    .pollInterval(Duration.ofMillis(20))
                    .untilAsserted(() -> assertThatThrownBy(
                                    () -> slow.getOutputStream().write('x'))
                            .isInstanceOf(IOException.class));
        }
    }

    @Test
    void aConnectionPastTheLimitIsClosedAtOnce() throws IOException {
        Http http = running();
        List<Socket> held = Stream.generate(() -> http.send(""))
                .limit(OpsServer.MAX_CONNECTIONS)
                .toList();

        assertThat(Http.finish(http.send(""))).isEmpty();

        for (Socket socket : held) {
            socket.close();
        }
        Awaitility.await().ignoreExceptions().until(() -> http.get("/healthz").startsWith("200"));
    }

    @Test
    void requestsPastTheLimitAreRefusedWhileProbesStillAnswer() throws IOException {
        Http http = running();
        CompletableFuture<String> release = new CompletableFuture<>();
        ops.routes().get("/api/slow", request -> release.join());
        List<Socket> waiting = Stream.generate(() -> http.begin("GET /api/slow", ""))
                .limit(Lane.MAX_IN_FLIGHT + 1)
                .toList();
        Awaitility.await().until(() -> {
            int bytes = 0;
            for (Socket socket : waiting) {
                bytes += socket.getInputStream().available();
            }
            return bytes > 0;
        });

        assertThat(http.get("/readyz")).startsWith("200");

        release.complete("done");
        assertThat(waiting.stream().map(Http::finish).filter(answer -> !answer.startsWith("200")))
                .singleElement()
                .asString()
                .contains("503", "in flight");
    }

    private Http open(Duration patience) throws IOException {
        Secrets secrets = Secrets.open(data);
        ops = new OpsServer(metrics, secrets, patience);
        return new Http(ops.listen(ANY_PORT, null), secrets.adminToken());
    }

    private Http running() throws IOException {
        Http http = open(Duration.ofMinutes(1));
        ops.routes().get("/api/echo", Request::path);
        ops.started(List.of(() -> status(1, null)));
        return http;
    }

    private static WorldStatus status(long ticks, String storageFailure) {
        return new WorldStatus(ticks, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, false, storageFailure);
    }
}
