package dev.loam.server.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.SignedJWT;
import dev.loam.server.config.ConfigException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A studio's public keys, from a JWKS file or URL. Any thread verifies; one thread at a time polls. */
final class StudioKeys {
    private static final int TIMEOUT_MILLIS = 5000;
    private static final int MAX_BYTES = 1 << 20;
    private static final int MIN_RSA_BITS = 2048;

    // A poll comes once a second. A URL is asked sooner after a failure, or a token that no key fits.
    private static final int POLLS_PER_FETCH = 60;
    private static final int POLLS_PER_URGENT_FETCH = 5;

    private record Key(@Nullable String id, JWSVerifier verifier) {}

    private final String location;
    private final boolean remote;
    private final JWSAlgorithm algorithm;
    private volatile List<Key> keys = List.of();
    private volatile boolean urgent;
    private int pollsSinceFetch = POLLS_PER_FETCH;
    private @Nullable IOException failure;

    StudioKeys(String location, String algorithm) {
        this.location = location;
        this.remote = location.contains("://");
        this.algorithm = JWSAlgorithm.parse(algorithm);
        if (!remote) {
            try {
                poll();
            } catch (IOException e) {
                throw new ConfigException("auth.jwks = " + location + " cannot be used: " + e);
            }
        }
    }

    void verify(SignedJWT token) throws AuthException, JOSEException {
        List<Key> current = keys;
        String id = token.getHeader().getKeyID();
        for (Key key : current) {
            if ((id == null || key.id() == null || id.equals(key.id())) && token.verify(key.verifier())) {
                return;
            }
        }
        urgent = true;
        throw new AuthException(
                current.isEmpty()
                        ? "the server has not got the keys for this token yet: try again shortly"
                        : "the token was not signed by a key that this server knows");
    }

    /** Throws for as long as the latest reading failed. The keys from before it stay. */
    void poll() throws IOException {
        if (!remote) {
            keys = parse(Files.readString(Path.of(location)));
            return;
        }
        if (++pollsSinceFetch >= (urgent || failure != null ? POLLS_PER_URGENT_FETCH : POLLS_PER_FETCH)) {
            pollsSinceFetch = 0;
            urgent = false;
            try {
                keys = parse(fetch());
                failure = null;
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private String fetch() throws IOException {
        var retriever = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES) {
            @Override
            protected HttpURLConnection openHTTPConnection(URL url) throws IOException {
                HttpURLConnection connection = super.openHTTPConnection(url);
                connection.setInstanceFollowRedirects(false); // Only the configured URL was checked for safety.
                return connection;
            }
        };
        return retriever.retrieveResource(URI.create(location).toURL()).getContent();
    }

    private List<Key> parse(String json) throws IOException {
        JWKMatcher fits = JWKMatcher.forJWSHeader(new JWSHeader(algorithm));
        List<Key> usable = new ArrayList<>();
        try {
            for (JWK key : JWKSet.parse(json).filter(fits).getKeys()) {
                JWSVerifier verifier = key instanceof ECKey curve
                        ? new ECDSAVerifier(curve.toPublicJWK())
                        : new RSASSAVerifier(key.toRSAKey().toPublicJWK());
                if (verifier.supportedJWSAlgorithms().contains(algorithm)
                        && (key instanceof ECKey || key.size() >= MIN_RSA_BITS)) {
                    usable.add(new Key(key.getKeyID(), verifier));
                }
            }
        } catch (ParseException | JOSEException | RuntimeException e) {
            throw new IOException("it is not a JWKS: " + e.getMessage(), e);
        }
        if (usable.isEmpty()) {
            throw new IOException("it holds no key that is fit for auth.algorithm = " + algorithm);
        }
        return List.copyOf(usable);
    }
}
