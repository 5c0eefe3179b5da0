package dev.loam.server.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.loam.protocol.Scope;
import dev.loam.server.config.ServerConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;

/** Signs players' tokens with the local secret. Thread-safe, and needs no running server. */
public final class TokenIssuer {
    private static final Duration MAX_TTL = Duration.ofDays(3650);

    private final Secrets secrets;
    private final String audience;

    public TokenIssuer(ServerConfig.Auth config, Secrets secrets) {
        this.secrets = secrets;
        this.audience = config.audience();
    }

    /** Throws {@link IllegalArgumentException}, with a message for the user, at a bad name or lifetime. */
    public String issue(String name, Set<Scope> scopes, Duration ttl) {
        if (!Names.PLAIN.matcher(name).matches()) {
            throw new IllegalArgumentException(Names.PLAIN_RULE);
        }
        if (ttl.toSeconds() < 1 || ttl.compareTo(MAX_TTL) > 0) {
            throw new IllegalArgumentException("a token lasts from 1 second to " + MAX_TTL.toDays() + " days");
        }
        return sign(name, scopes, ttl);
    }

    /** Also for a name that only a studio's token could have. */
    String sign(String name, Set<Scope> scopes, Duration ttl) {
        JWTClaimsSet claims = new JWTClaimsSet.Builder()
                .subject(name)
                .audience(audience)
                .claim("exp", Instant.now().plus(ttl).plusMillis(999).getEpochSecond())
                .claim("scope", scopes.stream().sorted().map(Scope::wireName).collect(Collectors.joining(" ")))
                .build();
        SignedJWT token = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims);
        try {
            token.sign(new MACSigner(secrets.tokenSecret()));
        } catch (JOSEException e) {
            throw new IllegalStateException("this Java runtime cannot sign with HS256", e);
        }
        return token.serialize();
    }
}
