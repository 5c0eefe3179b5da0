package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.KICKED;
import static dev.loam.protocol.v1.Disconnect.Reason.PROTOCOL_ERROR;
import static dev.loam.protocol.v1.Disconnect.Reason.TIMED_OUT;
import static dev.loam.server.TestServer.await;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.Disconnection;
import dev.loam.client.WorldClient;
import dev.loam.protocol.admin.PinnedTrust;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.LogLines;
import dev.loam.server.TestServer;
import dev.loam.server.Wire;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS and the PROXY protocol. */
class TransportTest {
    private static final String EVERYWHERE = "network.bind=0.0.0.0";
    private static final byte[] PROXY_V1 = "PROXY TCP4 192.0.2.7 192.0.2.1 5000 7450\r\n".getBytes(US_ASCII);
    private static final byte[] PROXY_V2 =
            HexFormat.of().parseHex("0d0a0d0a000d0a515549540a" + "2111000c" + "c0000207c0000201" + "13881d1a");

    @TempDir
    Path data;

    @Test
    void offLoopbackThereIsTlsAndOnlyThePinnedCertificateGetsTheToken() throws Exception {
        try (Scene scene = new Scene(data, EVERYWHERE)) {
            assertThat(scene.server.server().info().gameTls()).isTrue();

            Disconnection wrongPin = Scene.refusal(scene.server.player("ada").pinnedTls("ab".repeat(32)));
            assertThat(wrongPin.detail()).contains("fingerprint");
            scene.assertOneLine(PROTOCOL_ERROR);
            assertThat(Scene.refusal(scene.server.player("ada").trustedTls()).cause())
                    .isEqualTo(Disconnection.Cause.NETWORK);
            scene.assertOneLine(PROTOCOL_ERROR);

            WorldClient ada = scene.server.join("ada");
            await(scene.server.admin().disconnect("ada", KICKED, "bedtime"));
            assertThat(await(ada.disconnected())).hasToString("kicked: bedtime");
        }
    }

    @Test
    void aPlainClientOnATlsPortIsRefusedAndItsTokenReachesNoLog() throws Exception {
        try (Scene scene = new Scene(data, EVERYWHERE)) {
            Wire plain = scene.stranger();
            plain.send(Wire.login(scene.loginOf("ada")));
            plain.awaitClose();
            assertThat(scene.assertOneLine(PROTOCOL_ERROR)).contains("TLS").doesNotContainPattern("[\\w-]{30}");
        }
    }

    @Test
    void aClientOverTlsThatNeverReadsIsCutOffWithOneLineOfTheLog() throws Exception {
        try (Scene scene = new Scene(
                        data, "tls.mode=on", "network.messages_per_second=1000000", "network.idle_timeout=1h");
                Wire deaf = new Wire(scene.server, pinnedSocket(scene.server))) {
            deaf.send(Wire.login(scene.loginOf("deaf")));
            deaf.until(ServerMessage::hasWelcome);
            byte[] pings = Wire.repeat(Wire.ping(), 10_000);
            for (int i = 0; i < 400 && scene.drops("timed_out") == 0; i++) {
                deaf.send(pings);
            }
            Scene.until(() -> scene.gauge("loam.connections") == 1);
            scene.assertOneLine(TIMED_OUT);
        }
    }

    private static Socket pinnedSocket(TestServer server) throws IOException {
        return new PinnedTrust(server.server().info().fingerprint())
                .sslContext()
                .getSocketFactory()
                .createSocket();
    }

    @Test
    void aHandshakeThatNeverEndsTimesOut() throws Exception {
        try (LogLines log = new LogLines();
                TestServer server = new TestServer(data, EVERYWHERE, "network.login_timeout=100ms");
                Wire silent = new Wire(server)) {
            assertThat(silent.awaitClose()).isZero();
            assertThat(log.take())
                    .filteredOn(line -> line.contains("Dropped"))
                    .singleElement()
                    .asString()
                    .contains(TIMED_OUT.name());
        }
    }

    @Test
    void theOperatorsCertificateIsUsedInPlaceOfTheServersOwn(@TempDir Path other) throws Exception {
        String fingerprint;
        try (TestServer maker = new TestServer(other, "tls.mode=on", "world.generator=void")) {
            fingerprint = maker.server().info().fingerprint();
        }
        String certificate = "tls.certificate=" + other.resolve("tls.crt");
        try (Scene scene = new Scene(data, EVERYWHERE, certificate, "tls.private_key=" + other.resolve("tls.key"))) {
            scene.server.connect(scene.server.player("ada").pinnedTls(fingerprint));
            assertThat(data.resolve("tls.key")).doesNotExist();
        }
    }

    @Test
    void aProxyHeaderIsRefusedUnlessItWasAskedFor() throws Exception {
        try (Scene scene = new Scene(data)) {
            Wire stranger = scene.stranger();
            stranger.send(Wire.concat(PROXY_V1, Wire.login(scene.loginOf("ada"))));
            assertThat(scene.assertDropped(stranger, PROTOCOL_ERROR, "")).doesNotContain("192.0.2.7");
        }
    }

    @Test
    void behindAProxyTheHeaderIsRequiredAndGivesTheAddress() throws Exception {
        try (TestServer server = new TestServer(data, EVERYWHERE, "tls.mode=off", "network.proxy_protocol=true");
                LogLines log = new LogLines()) {
            byte[] login = Wire.login(Wire.loginWith(server.token("ada", Set.of())));
            for (byte[] header : new byte[][] {PROXY_V1, PROXY_V2}) {
                try (Wire proxied = new Wire(server)) {
                    proxied.send(Wire.concat(header, login));
                    proxied.until(ServerMessage::hasWelcome);
                    proxied.send(login);
                    proxied.awaitClose();
                    assertThat(log.take()).singleElement().asString().contains("ada at 192.0.2.7");
                }
            }
            try (Wire direct = new Wire(server)) {
                direct.send(login);
                direct.awaitClose();
            }
            server.close();
            assertThat(log.take())
                    .filteredOn(line -> line.contains("Dropped"))
                    .singleElement()
                    .asString()
                    .contains("PROXY")
                    .doesNotContainPattern("[\\w-]{30}");
        }
    }

    @Test
    void tlsPassesThroughAProxy() throws Exception {
        try (TestServer server = new TestServer(data, EVERYWHERE, "network.proxy_protocol=true");
                Relay relay = new Relay(server, Relay.UNLIMITED, PROXY_V2)) {
            ServerInfo info = server.server().info();
            WorldClient ada = server.connect(relay.player("ada").pinnedTls(info.fingerprint()));
            assertThat(ada.welcome().getPlayerName()).isEqualTo("ada");
        }
    }
}
