package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.BAD_TOKEN;
import static dev.loam.protocol.v1.Disconnect.Reason.KICKED;
import static dev.loam.protocol.v1.Disconnect.Reason.PROTOCOL_ERROR;
import static dev.loam.protocol.v1.Disconnect.Reason.RATE_LIMITED;
import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static dev.loam.server.net.WebWire.BINARY;
import static dev.loam.server.net.WebWire.frame;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.LogLines;
import dev.loam.server.TestServer;
import dev.loam.server.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebSocketTest {
    @TempDir
    Path data;

    @ParameterizedTest
    @ValueSource(strings = {"tls.mode=off", "tls.mode=on"})
    void aPlayerOnAWebSocketHasTheSameWorldAsOneOnTcp(String tls) throws Exception {
        try (TestServer server = new TestServer(data, tls, "world.seed=1", "loading.distance=128")) {
            WorldClient tcp = server.join("tcp");
            WorldClient web = server.connect(server.webPlayer("web"));
            await(web.wholeView());
            BlockPos here = web.position().block();
            for (int step = -64; step < 64; step++) {
                BlockPos at = here.plus(step, step / 4 - 16, -step);
                assertThat(web.world().block(at))
                        .isPresent()
                        .isEqualTo(tcp.world().block(at));
            }

            int stone = web.world().blockId("stone");
            assertThat(await(web.setBlock(here, stone)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
            until(() -> tcp.world().block(here).orElseThrow() == stone
                    && web.players().size() == 1);
            await(server.admin().disconnect("web", KICKED, "bedtime"));
            assertThat(await(web.disconnected())).hasToString("kicked: bedtime");
            assertThat(Scene.refusal(server.webPlayer("web").token("x")).reason())
                    .isEqualTo(BAD_TOKEN);
        }
    }

    @Test
    void messagesMayBeSplitAndJoinedAnywhereWithPingsBetween() throws Exception {
        try (Scene scene = new Scene(data);
                WebWire wire = WebWire.upgraded(scene.server)) {
            byte[] login = Wire.login(scene.loginOf("ada"));
            byte[] pieces = Wire.concat(
                    frame(0x02, Arrays.copyOf(login, 7)),
                    frame(0x89, "hello".getBytes(US_ASCII)),
                    frame(0x00, new byte[0]),
                    frame(0x80, Arrays.copyOfRange(login, 7, login.length)));
            for (byte next : pieces) {
                wire.send(new byte[] {next});
            }
            assertThat(wire.until(0x8A)).asString().isEqualTo("hello");
            wire.until(ServerMessage::hasViewComplete);

            byte[] edit = Wire.edit(scene.bystander.position().block().plus(0, 3, 0), 1, 4096);
            wire.send(frame(BINARY, Wire.concat(Wire.repeat(edit, 2), Wire.repeat(Wire.ping(), 2000))));
            for (int i = 0; i < 2002; i++) {
                wire.until(message -> message.hasPong() || message.hasEditResult());
            }
            wire.send(frame(0x88, new byte[0]));
            assertThat(wire.until(0x88)).containsExactly(0x03, 0xE8);
            until(() -> scene.drops("client_left") == 1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 125, 126, 65_535, 65_536})
    void aBatchOfAnySizeFitsItsBufferAndIsOneMessageToAnotherDecoder(int bytes) {
        ByteBuf batch = Unpooled.buffer(0, Envelope.MAX_HEADER_BYTES + bytes);
        Envelope.WEBSOCKET.open(batch, bytes);
        batch.writeZero(bytes);
        EmbeddedChannel client = new EmbeddedChannel(new WebSocket13FrameDecoder(false, false, 1 << 20));
        client.writeInbound(batch);
        BinaryWebSocketFrame message = client.readInbound();
        assertThat(message.content().readableBytes()).isEqualTo(bytes);
        message.release();
        assertThat(client.finish()).isFalse();
    }

    @Test
    void badFramesAreRefusedWithTheirReason() throws Exception {
        try (Scene scene = new Scene(data, "network.messages_per_second=100")) {
            assertDropped(scene, frame(0x81, new byte[1]), PROTOCOL_ERROR, "binary");
            assertDropped(scene, frame(0xC2, new byte[1]), PROTOCOL_ERROR, "extension");
            assertDropped(scene, HexFormat.of().parseHex("820100"), PROTOCOL_ERROR, "masked");
            assertDropped(scene, HexFormat.of().parseHex("82ff" + "ff".repeat(12)), PROTOCOL_ERROR, "length");
            // A frame of a gigabyte, of which only the length of its first message ever comes.
            assertDropped(
                    scene,
                    HexFormat.of().parseHex("82ff0000000040000000" + "00000000" + "8140"),
                    PROTOCOL_ERROR,
                    "4096");
            assertDropped(scene, Wire.repeat(frame(0x8A, new byte[0]), 20_000), RATE_LIMITED, "frames a second");
        }
    }

    @Test
    void onlyTheServersOwnPagesAndThoseListedMayConnect() throws Exception {
        try (Scene scene = new Scene(data, "network.allowed_origins=https://Game.example:443/, http://lan:7451")) {
            assertThat(status(scene, "127.0.0.1:7451", "http://127.0.0.1:7451")).isEqualTo(101);
            assertThat(status(scene, "localhost:80", "http://localhost:80")).isEqualTo(101);
            assertThat(status(scene, "[::1]:7451", "http://[::1]:7451")).isEqualTo(101);
            assertThat(status(scene, "127.0.0.1:7451", "https://game.example")).isEqualTo(101);
            assertThat(status(scene, "lan:7451", "http://lan:7451")).isEqualTo(101);

            assertThat(status(scene, "127.0.0.1:7451", "http://127.0.0.1:8080")).isEqualTo(403);
            assertThat(status(scene, "127.0.0.1:7451", "http://game.example")).isEqualTo(403);
            assertThat(status(scene, "127.0.0.1:7451", "null")).isEqualTo(403);
            assertThat(status(scene, "rebound.example:7451", "http://rebound.example:7451"))
                    .isEqualTo(403);
            assertThat(scene.log.take()).hasSize(4).allMatch(line -> line.contains("network.allowed_origins"));
        }
        assertThat(new Origins(origin -> false, true).admits("https://own.example", "own.example"))
                .isTrue();
        assertThat(new Origins(origin -> false, true).admits("http://own.example", "own.example"))
                .isFalse();
    }

    @Test
    void whatIsNoUpgradeGetsAnAnswerThatSaysSo() throws Exception {
        try (Scene scene = new Scene(data)) {
            assertThat(answer(scene, "GET /ws HTTP/1.1\r\n\r\n")).contains(" 426 ");
            assertThat(answer(scene, "GET /play HTTP/1.1\r\nHost: lan\r\n\r\n")).contains(" 403 ", "allowed_origins");
            assertThat(answer(scene, "GET /ws HTTP/1.1\r\nExpect: more\r\n\r\n"))
                    .contains(" 426 ");
            assertThat(answer(scene, "what?\r\n\r\n")).contains(" 400 ");
            assertThat(answer(scene, "POST /play/login HTTP/1.1\r\nContent-Length: 9999\r\n\r\n"))
                    .contains(" 413 ");
            assertThat(scene.log.take()).isEmpty();
        }
    }

    @Test
    void aRequestThatNeverComesTimesOut() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=void", "network.login_timeout=100ms");
                WebWire silent = new WebWire(server)) {
            assertThat(silent.rest()).isEmpty();
        }
    }

    @Test
    void thoseWhoStillSpeakHttpShareTheLimitOnWaitingConnections() throws Exception {
        List<WebWire> idle = new ArrayList<>();
        try (Scene scene = new Scene(data, "network.max_pending_logins=1", "network.login_timeout=1h")) {
            for (int i = 0; i <= 2 * Runtime.getRuntime().availableProcessors(); i++) {
                idle.add(new WebWire(scene.server));
            }
            assertThat(idle.get(0).rest()).isEmpty();
        } finally {
            for (WebWire wire : idle) {
                wire.close();
            }
        }
    }

    @Test
    void behindAProxyTheHeaderGivesTheAddress() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=void", "network.proxy_protocol=true");
                LogLines log = new LogLines();
                WebWire wire = new WebWire(server)) {
            wire.send("PROXY TCP4 192.0.2.7 192.0.2.1 5000 7451\r\n".getBytes(US_ASCII));
            assertThat(wire.upgrade("Host: localhost")).isEqualTo(101);
            byte[] login = frame(BINARY, Wire.login(Wire.loginWith(server.token("ada", Set.of()))));
            wire.send(login);
            wire.until(ServerMessage::hasWelcome);
            wire.send(login);
            wire.rest();
            assertThat(log.take()).singleElement().asString().contains("ada at 192.0.2.7");
        }
    }

    private static void assertDropped(Scene scene, byte[] bytes, Disconnect.Reason reason, String detail)
            throws IOException {
        try (WebWire wire = WebWire.upgraded(scene.server)) {
            wire.send(bytes);
            assertThat(wire.until(ServerMessage::hasDisconnect).getDisconnect().getDetail())
                    .contains(detail);
            wire.until(0x88);
            scene.assertOneLine(reason);
        }
    }

    private static int status(Scene scene, String host, String origin) throws IOException {
        try (WebWire wire = new WebWire(scene.server)) {
            return wire.upgrade("Host: " + host + "\r\nOrigin: " + origin);
        }
    }

    private static String answer(Scene scene, String request) throws IOException {
        try (WebWire wire = new WebWire(scene.server)) {
            wire.send(request.getBytes(US_ASCII));
            return wire.rest();
        }
    }
}
