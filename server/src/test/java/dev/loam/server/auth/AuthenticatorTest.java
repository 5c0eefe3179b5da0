package dev.loam.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Login;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.ServerConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuthenticatorTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @TempDir
    Path data;

    private final Instant now = Instant.now();
    private Secrets secrets;
    private TokenIssuer issuer;
    private Authenticator authenticator;

    @BeforeEach
    void openSecrets() throws IOException {
        secrets = Secrets.open(data);
        issuer = new TokenIssuer(config(), secrets);
        start();
    }

    @AfterEach
    void close() {
        authenticator.close();
    }

    @Test
    void anIssuedTokenCarriesItsNameAndScopes() throws AuthException {
        for (Set<Scope> scopes : List.of(Set.<Scope>of(), Set.of(Scope.EDIT, Scope.FLY))) {
            assertThat(login(issuer.issue("Ann.b-2_", scopes, HOUR))).isEqualTo(new Identity("Ann.b-2_", scopes));
        }
    }

    @Test
    void theIssuerRefusesABadNameOrLifetime() {
        for (String name : List.of("", "a b", "a\n", "é", "a".repeat(33))) {
            assertThatThrownBy(() -> issuer.issue(name, Set.of(), HOUR)).hasMessageContaining("1 to 32");
        }
        assertThatThrownBy(() -> issuer.issue("ann", Set.of(), Duration.ZERO)).hasMessageContaining("from 1 second");
    }

    @Test
    void eachClaimIsChecked() throws JOSEException {
        assertRefused(local(claims().claim("exp", now.getEpochSecond())), "expired");
        assertRefused(local(claims().claim("exp", null)), "no expiry");
        assertRefused(local(claims().claim("nbf", now.getEpochSecond() + 5)), "not valid yet");
        assertRefused(local(claims().audience("shop")), "another audience");
        assertRefused(local(claims().claim("aud", null)), "another audience");
        for (String name : new String[] {null, "", " ann", "ann ", "a\nb", "a\u202Eb", "a".repeat(65)}) {
            assertRefused(local(claims().subject(name)), "subject");
        }
    }

    @Test
    void whatThisServerDidNotSignIsRefused() throws Exception {
        assertRefused(sign(JWSAlgorithm.HS256, null, new MACSigner(new byte[32]), claims()), "not signed by this");
        assertRefused(sign(JWSAlgorithm.HS512, null, new MACSigner(secrets.tokenSecret()), claims()), "algorithm");
        assertRefused(studio(key("a"), claims()), "algorithm");
        assertRefused(new PlainJWT(claims().build()).serialize(), "well-formed");
        for (String junk : List.of("x.y.z", "bnVsbA.e30.AA", "e30.e30.AA", secrets.adminToken())) {
            assertRefused(junk, "well-formed");
        }
        assertThatThrownBy(() -> login("")).hasMessageContaining("needs a token");
    }

    @Test
    void openModeTakesTheNameAndGrantsEverything() throws AuthException {
        start("auth.mode=open");
        assertThat(login("")).isEqualTo(new Identity("claimed", Set.of(Scope.values())));
        assertThatThrownBy(() -> authenticator.authenticate(Login.getDefaultInstance()))
                .hasMessageContaining("1 to 32");
    }

    @Test
    void deletingTheSecretsRotatesThem() throws Exception {
        String old = issuer.issue("ann", Set.of(), HOUR);
        String oldAdmin = secrets.adminToken();
        Files.delete(data.resolve("token.secret"));
        Files.delete(data.resolve("admin.token"));
        String fresh = new TokenIssuer(config(), Secrets.open(data)).issue("bob", Set.of(), HOUR);
        soon(() -> assertThat(login(fresh).name()).isEqualTo("bob"));
        soon(() -> assertThat(secrets.isAdminToken(oldAdmin)).isFalse());
        assertRefused(old, "not signed by this");
    }

    @Test
    void aStudiosTokensPassBesideLocalOnes() throws Exception {
        ECKey key = key("a");
        start("auth.jwks=" + publish(key), "auth.issuer=studio");
        assertThat(login(studio(key, claims().subject("Zoë | 雪").claim("scope", List.of("fly", "shop")))))
                .isEqualTo(new Identity("Zoë | 雪", Set.of(Scope.FLY)));
        assertThat(login(issuer.issue("bob", Set.of(), HOUR)).name()).isEqualTo("bob");
        assertRefused(studio(key, claims().issuer("rival")), "another issuer");
        assertRefused(studio(key, claims().claim("exp", now.getEpochSecond() - 31)), "expired");
        assertRefused(studio(key("a"), claims()), "key that this server knows");
        var publicKeyAsSecret = new MACSigner(key.toPublicKey().getEncoded());
        assertRefused(sign(JWSAlgorithm.HS256, "a", publicKeyAsSecret, claims()), "not signed by this");
    }

    @Test
    void onlyThePinnedAlgorithmPassesEvenWithTheRightKey() throws Exception {
        RSAKey key = new RSAKeyGenerator(2048).generate();
        start("auth.jwks=" + publish(key), "auth.algorithm=RS256");
        assertThat(login(sign(JWSAlgorithm.RS256, null, new RSASSASigner(key), claims()))
                        .name())
                .isEqualTo("ann");
        assertRefused(sign(JWSAlgorithm.PS256, null, new RSASSASigner(key), claims()), "algorithm");
    }

    @Test
    void anUnusableKeyFileStopsTheStart() throws Exception {
        Path file = publish(key("a"));
        assertThatThrownBy(() -> start("auth.jwks=" + file, "auth.algorithm=ES384"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("no key that is fit");
        Files.writeString(file, "<html>");
        assertThatThrownBy(() -> start("auth.jwks=" + file)).hasMessageContaining("not a JWKS");
    }

    @Test
    void keysInAFileRotate() throws Exception {
        ECKey first = key("a");
        ECKey second = key("b");
        start("auth.jwks=" + publish(first));
        publish(second);
        soon(() -> assertThat(login(studio(second, claims())).name()).isEqualTo("ann"));
        assertRefused(studio(first, claims()), "key that this server knows");
    }

    @Test
    void keysAtAUrlRotateAndOutliveABadAnswer() throws Exception {
        ECKey first = key("a");
        ECKey second = key("b");
        var answer = new AtomicReference<>(new JWKSet(first).toString());
        var fetches = new AtomicInteger();
        HttpServer studio = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        studio.createContext("/", exchange -> {
            fetches.incrementAndGet();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(answer.get().getBytes(UTF_8));
            exchange.close();
        });
        studio.start();
        try {
            start("auth.jwks=http://127.0.0.1:" + studio.getAddress().getPort() + "/keys");
            soon(() -> assertThat(login(studio(first, claims())).name()).isEqualTo("ann"));

            answer.set("{\"keys\": []}");
            int before = fetches.get();
            soon(() -> assertThat(fetches).hasValueGreaterThan(before + 1));
            assertThat(login(studio(first, claims())).name()).isEqualTo("ann");

            answer.set(new JWKSet(second).toString());
            soon(() -> assertThat(login(studio(second, claims())).name()).isEqualTo("ann"));
            assertRefused(studio(first, claims()), "key that this server knows");
        } finally {
            studio.stop(0);
        }
    }

    private void start(String... sets) {
        if (authenticator != null) {
            authenticator.close();
        }
        authenticator =
                new Authenticator(config(sets), secrets, Clock.fixed(now, ZoneOffset.UTC), Duration.ofMillis(3));
    }

    private Identity login(String token) throws AuthException {
        return authenticator.authenticate(
                Login.newBuilder().setName("claimed").setToken(token).build());
    }

    private void assertRefused(String token, String reason) {
        assertThatThrownBy(() -> login(token))
                .isInstanceOf(AuthException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(token)
                .hasNoCause();
    }

    private JWTClaimsSet.Builder claims() {
        return new JWTClaimsSet.Builder()
                .subject("ann")
                .audience("loam")
                .issuer("studio")
                .claim("exp", now.plus(HOUR).getEpochSecond());
    }

    private String local(JWTClaimsSet.Builder claims) throws JOSEException {
        return sign(JWSAlgorithm.HS256, null, new MACSigner(secrets.tokenSecret()), claims);
    }

    /** Saves the key as a Windows editor would. */
    private Path publish(JWK key) throws IOException {
        return Files.writeString(data.resolve("jwks.json"), "\uFEFF" + new JWKSet(key) + "\r\n");
    }

    private static String studio(ECKey key, JWTClaimsSet.Builder claims) throws JOSEException {
        return sign(JWSAlgorithm.ES256, key.getKeyID(), new ECDSASigner(key), claims);
    }

    private static String sign(JWSAlgorithm algorithm, String keyId, JWSSigner signer, JWTClaimsSet.Builder claims)
            throws JOSEException {
        var token = new SignedJWT(new JWSHeader.Builder(algorithm).keyID(keyId).build(), claims.build());
        token.sign(signer);
        return token.serialize();
    }

    private static ECKey key(String id) throws JOSEException {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    private static ServerConfig.Auth config(String... sets) {
        return new ConfigSource(null, Map.of(), List.of(sets)).load().config().auth();
    }

    private static void soon(ThrowingRunnable assertion) {
        await().pollInterval(Duration.ofMillis(10))
                .ignoreException(AuthException.class)
                .untilAsserted(assertion);
    }
}
