package dev.loam.server.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Login;
import dev.loam.server.config.ServerConfig;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides who a login is. Thread-safe, and never waits for I/O.
 *
 * <p>Each kind of key has one algorithm: HS256 for the local secret, the configured one for a studio's keys. So a
 * token's header cannot have a public key used as an HMAC secret.
 */
public final class Authenticator implements AutoCloseable {
    /** How far a studio's clock may be from ours. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

    private final ServerConfig.Auth config;
    private final Secrets secrets;
    private final Clock clock;
    private final @Nullable StudioKeys studio;
    private final Refresher refresher;

    /** Throws {@code ConfigException} if a JWKS file is unusable. A URL is fetched in the background. */
    public Authenticator(ServerConfig.Auth config, Secrets secrets) {
        this(config, secrets, Clock.systemUTC(), Duration.ofSeconds(1));
    }

    Authenticator(ServerConfig.Auth config, Secrets secrets, Clock clock, Duration period) {
        this.config = config;
        this.secrets = secrets;
        this.clock = clock;
        studio = config.jwks() == null ? null : new StudioKeys(config.jwks(), config.algorithm());
        refresher = new Refresher(period);
        refresher.repeat("the local secrets", secrets::reload);
        if (studio != null) {
            refresher.repeat("auth.jwks", studio::poll);
        }
        refresher.once(this::warmUp);
    }

    public Identity authenticate(Login login) throws AuthException {
        if (config.mode() == ServerConfig.Auth.Mode.OPEN) {
            require(Names.PLAIN.matcher(login.getName()).matches(), Names.PLAIN_RULE);
            return new Identity(login.getName(), EnumSet.allOf(Scope.class));
        }
        require(!login.getToken().isBlank(), "this server needs a token");
        try {
            return verify(SignedJWT.parse(login.getToken().strip()));
        } catch (ParseException | JOSEException | RuntimeException e) {
            // The library's messages quote the token, and some shapes of JSON make it throw unchecked exceptions.
            throw new AuthException("the token is not a well-formed signed JWT");
        }
    }

    /** A token with which a player who is online goes on at another server; empty in open mode. */
    public String pass(String name, Set<Scope> scopes) {
        return config.mode() == ServerConfig.Auth.Mode.OPEN
                ? ""
                : new TokenIssuer(config, secrets).sign(name, scopes, Duration.ofMinutes(1));
    }

    @Override
    public void close() {
        refresher.close();
    }

    /** Checks one token, so that the first player does not hold up a network loop while classes load. */
    private Identity warmUp() throws AuthException {
        String token = new TokenIssuer(config, secrets).issue("warm-up", Set.of(), Duration.ofMinutes(1));
        return authenticate(
                Login.newBuilder().setName("warm-up").setToken(token).build());
    }

    private Identity verify(SignedJWT token) throws AuthException, ParseException, JOSEException {
        JWSAlgorithm algorithm = token.getHeader().getAlgorithm();
        if (algorithm.equals(JWSAlgorithm.HS256)) {
            require(token.verify(new MACVerifier(secrets.tokenSecret())), "the token was not signed by this server");
            return identify(token.getJWTClaimsSet(), Duration.ZERO);
        }
        if (studio == null || !algorithm.getName().equals(config.algorithm())) {
            throw new AuthException("the token is signed with an algorithm that this server does not accept");
        }
        studio.verify(token);
        JWTClaimsSet claims = token.getJWTClaimsSet();
        require(config.issuer() == null || config.issuer().equals(claims.getIssuer()), "the token has another issuer");
        return identify(claims, CLOCK_SKEW);
    }

    private Identity identify(JWTClaimsSet claims, Duration skew) throws AuthException {
        Instant now = clock.instant();
        require(claims.getExpirationTime() != null, "the token has no expiry");
        require(now.minus(skew).isBefore(claims.getExpirationTime().toInstant()), "the token has expired");
        require(
                claims.getNotBeforeTime() == null
                        || !now.plus(skew).isBefore(claims.getNotBeforeTime().toInstant()),
                "the token is not valid yet");
        require(claims.getAudience().contains(config.audience()), "the token is for another audience");
        String name = claims.getSubject();
        require(
                name != null && Names.PRINTABLE.matcher(name).matches(),
                "the token's subject must be a name of 1 to 64 printable characters");
        return new Identity(name, scopes(claims.getClaim("scope")));
    }

    /** Issuers write a list or words between spaces, and may add scopes for their other services. */
    private static Set<Scope> scopes(@Nullable Object claim) {
        List<?> names = claim instanceof String words
                ? List.of(words.split(" ", -1))
                : claim instanceof List<?> list ? list : List.of();
        Set<Scope> scopes = EnumSet.noneOf(Scope.class);
        for (Object name : names) {
            Scope.named(String.valueOf(name)).ifPresent(scopes::add);
        }
        return scopes;
    }

    private static void require(boolean condition, String refusal) throws AuthException {
        if (!condition) {
            throw new AuthException(refusal);
        }
    }
}
