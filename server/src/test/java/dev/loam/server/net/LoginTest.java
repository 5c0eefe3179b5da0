package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.BAD_TOKEN;
import static dev.loam.protocol.v1.Disconnect.Reason.BANNED;
import static dev.loam.protocol.v1.Disconnect.Reason.KICKED;
import static dev.loam.protocol.v1.Disconnect.Reason.REPLACED;
import static dev.loam.protocol.v1.Disconnect.Reason.UNKNOWN_WORLD;
import static dev.loam.protocol.v1.Disconnect.Reason.UNSUPPORTED_VERSION;
import static dev.loam.protocol.v1.EditResult.Status.NOT_IN_VIEW;
import static dev.loam.protocol.v1.EditResult.Status.NOT_PERMITTED;
import static dev.loam.protocol.v1.EditResult.Status.OUTSIDE_WORLD;
import static dev.loam.protocol.v1.EditResult.Status.OUT_OF_REACH;
import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.TestServer;
import dev.loam.server.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets in, and what they may then do. */
class LoginTest {
    @TempDir
    Path data;

    @Test
    void aBadLoginIsToldWhatWasWrongAndNothingThatItSentIsLogged() throws Exception {
        try (Scene scene = new Scene(data)) {
            String token = scene.loginOf("ada").getToken();
            String adminToken = Files.readString(data.resolve(AdminClient.TOKEN_FILE));
            String signedForAnother = token.substring(0, token.lastIndexOf('.'))
                    + scene.loginOf("bob").getToken().replaceFirst(".*\\.", ".");

            assertRefused(scene, Wire.loginWith("").setName("ada"), BAD_TOKEN, "needs a token");
            assertRefused(scene, Wire.loginWith(signedForAnother), BAD_TOKEN, "not signed by this server");
            assertRefused(scene, Wire.loginWith(adminToken), BAD_TOKEN, "not a well-formed");
            assertRefused(scene, Wire.loginWith(token).setProtocolVersion(2), UNSUPPORTED_VERSION, "version 1");
            assertRefused(scene, Wire.loginWith(token).setWorld("x\n".repeat(1500)), UNKNOWN_WORLD, "no world");

            AdminClient asPlayer = AdminClient.remote(
                    "127.0.0.1:" + scene.server.server().info().opsPort(), token, null);
            assertThatThrownBy(() -> asPlayer.get("/api/status", JsonObject.class))
                    .hasMessageContaining("refused the admin token");
        }
    }

    @Test
    void aSecondLoginReplacesTheFirstAndAKickSaysWhy() throws Exception {
        try (Scene scene = new Scene(data)) {
            Wire first = scene.player("ada");
            Wire second = scene.player("ada");
            scene.assertDropped(first, REPLACED, "logged in again");
            await(scene.server.admin().disconnect("ada", KICKED, "bedtime"));
            scene.assertDropped(second, KICKED, "bedtime");
        }
    }

    @Test
    void aBanDropsThePlayerAndHoldsAcrossARestartUntilItIsLifted() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=void")) {
            WorldClient ada = server.join("ada");
            AdminClient.local(data).post("/api/bans", Map.of("name", "ada", "reason", "lava"), JsonObject.class);
            assertThat(await(ada.disconnected()).reason()).isEqualTo(BANNED);

            server.restart();
            assertThat(Scene.refusal(server.player("ada"))).hasToString("banned: lava");
            AdminClient.local(data).delete("/api/bans?name=ada", JsonObject.class);
            server.join("ada");
        }
    }

    @Test
    void openModeTakesAPlainNameAndNoToken() throws Exception {
        try (Scene scene = new Scene(data, "auth.mode=open")) {
            WorldClient guest = scene.server.connect(to(scene).name("guest"));
            assertThat(guest.welcome().getPlayerName()).isEqualTo("guest");
            assertThat(guest.welcome().getScopesList()).containsExactly("edit", "fly", "teleport");
            assertRefused(scene, Wire.loginWith("").setName("a\nb"), BAD_TOKEN, "name");
        }
    }

    @Test
    void aStudiosKeysLetItsPlayersInAndCanBeRotated(@TempDir Path keys) throws Exception {
        ECKey old = new ECKeyGenerator(Curve.P_256).generate();
        ECKey next = new ECKeyGenerator(Curve.P_256).generate();
        Path jwks = Files.writeString(keys.resolve("jwks.json"), new JWKSet(old).toString());
        Instant later = Instant.now().plusSeconds(600);
        try (Scene scene = new Scene(data, "auth.jwks=" + jwks)) {
            WorldClient ada = scene.server.connect(to(scene).token(sign(old, "ada", "loam", later)));
            assertThat(ada.welcome().getScopesList()).containsExactly("edit");
            assertRefused(scene, Wire.loginWith(sign(old, "bob", "chat", later)), BAD_TOKEN, "audience");
            assertRefused(scene, Wire.loginWith(sign(old, "bob", "loam", Instant.EPOCH)), BAD_TOKEN, "expired");
            String withNext = sign(next, "bob", "loam", later);
            assertRefused(scene, Wire.loginWith(withNext), BAD_TOKEN, "");

            Files.writeString(jwks, new JWKSet(next).toString());

            Scene.until(() -> await(to(scene).token(withNext).connect().handle((bob, refused) -> refused == null)));
            assertThat(Scene.refusal(to(scene).token(sign(old, "eve", "loam", later)))
                            .reason())
                    .isEqualTo(BAD_TOKEN);
            await(ada.ping());
        }
    }

    @Test
    void aTokenWithoutScopesCanOnlyWalk() throws Exception {
        try (Scene scene = new Scene(data)) {
            Position far = Position.standingIn(new BlockPos(5000, 0, 0));
            WorldClient guest = scene.server.connect(
                    to(scene).token(scene.server.token("guest", Set.of())).start(far));
            Position spawn = guest.position();
            assertThat(spawn).isEqualTo(scene.bystander.position());
            assertThat(await(guest.setBlock(spawn.block(), 1)).getStatus()).isEqualTo(NOT_PERMITTED);

            guest.teleport(far);
            Scene.until(() -> guest.position().equals(spawn));
            guest.move(spawn.plus(0, 200, 0));
            Scene.until(() -> guest.position().equals(spawn));
            assertThat(scene.log.take()).isEmpty();
        }
    }

    @Test
    void evenWithEveryScopeTheBorderReachAndViewHold() throws Exception {
        try (Scene scene = new Scene(data, "world.border=500", "rules.reach=200")) {
            Wire ada = scene.player("ada");
            Map.of(501, OUTSIDE_WORLD, 300, OUT_OF_REACH, 190, NOT_IN_VIEW)
                    .forEach((x, status) -> assertThat(await(scene.bystander.setBlock(new BlockPos(x, 0, 0), 1))
                                    .getStatus())
                            .isEqualTo(status));
            ada.send(Wire.move(Position.standingIn(new BlockPos(501, 0, 0)).toWire().toBuilder()));
            assertThat(ada.until(ServerMessage::hasCorrection).getCorrection().getDetail())
                    .contains("outside the world");
        }
    }

    private static ClientOptions to(Scene scene) {
        return WorldClient.to("127.0.0.1", scene.server.server().info().gamePort());
    }

    private static void assertRefused(Scene scene, Login.Builder login, Disconnect.Reason reason, String detail)
            throws IOException {
        Wire stranger = scene.stranger();
        stranger.send(Wire.login(login));
        assertThat(scene.assertDropped(stranger, reason, detail)).doesNotContainPattern("[\\w-]{30}|\n");
    }

    private static String sign(ECKey key, String name, String audience, Instant expiry) throws JOSEException {
        SignedJWT token = new SignedJWT(
                new JWSHeader(JWSAlgorithm.ES256),
                new JWTClaimsSet.Builder()
                        .subject(name)
                        .audience(audience)
                        .expirationTime(Date.from(expiry))
                        .claim("scope", "edit chat")
                        .build());
        token.sign(new ECDSASigner(key));
        return token.serialize();
    }
}
