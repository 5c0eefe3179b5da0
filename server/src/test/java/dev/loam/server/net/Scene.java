package dev.loam.server.net;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.ClientOptions;
import dev.loam.client.DisconnectedException;
import dev.loam.client.Disconnection;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.LogLines;
import dev.loam.server.TestServer;
import dev.loam.server.Wire;
import dev.loam.server.embed.StartException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A server with a bystander, who must still be able to play when the scene closes, whatever others did meanwhile. */
final class Scene implements AutoCloseable {
    private static final int MAX_LINE_CHARS = 200;

    final TestServer server;
    final WorldClient bystander;
    final LogLines log;
    private final List<Wire> wires = new ArrayList<>();

    Scene(Path data, String... settings) throws StartException {
        Stream<String> small = Stream.of("world.generator=flat", "loading.distance=64");
        server = new TestServer(data, Stream.concat(small, Stream.of(settings)).toArray(String[]::new));
        bystander = server.connect(server.player("bystander").name("bystander"));
        await(bystander.wholeView());
        log = new LogLines();
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .until(condition);
    }

    /** Why a login that must fail did. */
    static Disconnection refusal(ClientOptions options) {
        Throwable failure = await(options.connect().handle((client, thrown) -> thrown));
        assertThat(failure).isInstanceOf(DisconnectedException.class);
        return ((DisconnectedException) failure).why();
    }

    Wire stranger() throws IOException {
        Wire wire = new Wire(server);
        wires.add(wire);
        return wire;
    }

    Login.Builder loginOf(String name) {
        return Wire.loginWith(server.token(name, EnumSet.allOf(Scope.class)));
    }

    Wire player(String name) throws IOException {
        Wire wire = stranger();
        wire.send(Wire.login(loginOf(name)));
        wire.until(ServerMessage::hasWelcome);
        return wire;
    }

    /** The client is told why and then cut off, and it costs one short line of the log, which is returned. */
    String assertDropped(Wire wire, Disconnect.Reason reason, String detail) throws IOException {
        Disconnect goodbye = wire.until(ServerMessage::hasDisconnect).getDisconnect();
        assertThat(goodbye.getDetail()).contains(detail);
        assertThat(goodbye.getReason()).isEqualTo(reason);
        assertThat(wire.awaitClose()).isZero();
        wire.close();
        return assertOneLine(reason);
    }

    String assertOneLine(Disconnect.Reason reason) {
        List<String> lines = new ArrayList<>();
        until(() -> {
            lines.addAll(log.take());
            return !lines.isEmpty();
        });
        assertBystanderPlays();
        lines.addAll(log.take());
        assertThat(lines).hasSize(1);
        assertThat(lines.get(0)).contains(reason.name()).hasSizeLessThan(MAX_LINE_CHARS);
        return lines.get(0);
    }

    void assertBystanderPlays() {
        BlockPos at = bystander.position().block();
        int other = bystander.world().block(at).orElseThrow() ^ 1;
        assertThat(await(bystander.setBlock(at, other)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
    }

    double gauge(String name) {
        return server.server().meters().get(name).gauge().value();
    }

    double drops(String reason) {
        return server.server()
                .meters()
                .get("loam.disconnects")
                .tag("reason", reason)
                .counter()
                .count();
    }

    @Override
    public void close() throws IOException {
        try (server;
                log) {
            for (Wire wire : wires) {
                wire.close();
            }
            assertBystanderPlays();
        }
    }
}
