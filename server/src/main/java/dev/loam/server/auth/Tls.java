package dev.loam.server.auth;

import dev.loam.protocol.admin.PinnedTrust;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ServerConfig;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says which listeners use TLS. The certificate is read, or made, when the first of them asks. Thread-safe. */
public final class Tls {
    private final ServerConfig.Tls config;
    private final Path dataDir;
    private @Nullable SslContext context;
    private @Nullable String fingerprint;
    private @Nullable Instant expiry;

    private Tls(ServerConfig.Tls config, Path dataDir) {
        this.config = config;
        this.dataDir = dataDir;
    }

    public static Tls open(ServerConfig.Tls config, Path dataDir) {
        return new Tls(config, dataDir);
    }

    /** The text of each file of a folder's own certificate, by its name. They are made if they are missing. */
    public static SortedMap<String, String> selfSignedByFile(Path dataDir) throws IOException {
        SelfSigned.in(dataDir);
        SortedMap<String, String> files = new TreeMap<>();
        for (String name : List.of(SelfSigned.CERTIFICATE_FILE, SelfSigned.KEY_FILE)) {
            files.put(name, Files.readString(dataDir.resolve(name)));
        }
        return files;
    }

    /** Null for a plain listener. Throws {@link ConfigException} if the certificate or its key is unusable. */
    public synchronized @Nullable SslContext contextFor(InetAddress bind) {
        boolean wanted = switch (config.mode()) {
            case AUTO -> !bind.isLoopbackAddress();
            case ON -> true;
            case OFF -> false;
        };
        if (wanted && context == null) {
            load();
        }
        return wanted ? context : null;
    }

    /** The certificate's SHA-256 fingerprint, or null until {@link #contextFor} has given a listener TLS. */
    public synchronized @Nullable String fingerprint() {
        return fingerprint;
    }

    /** When the certificate expires, or null while {@link #fingerprint} is. */
    public synchronized @Nullable Instant expiry() {
        return expiry;
    }

    private void load() {
        try {
            KeyedCertificate own = config.certificate() != null && config.privateKey() != null
                    ? KeyedCertificate.read(config.certificate(), config.privateKey())
                    : SelfSigned.in(dataDir);
            context = SslContextBuilder.forServer(own.key(), own.chain())
                    .sslProvider(SslProvider.JDK)
                    .keyStoreType("JKS") // It lives only in memory, where PKCS #12's key stretching just costs time.
                    .build();
            fingerprint = PinnedTrust.fingerprintOf(own.chain().get(0));
            expiry = own.chain().get(0).getNotAfter().toInstant();
        } catch (IOException | GeneralSecurityException e) {
            throw new ConfigException("cannot set up TLS: " + e);
        }
    }
}
