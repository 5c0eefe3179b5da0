package dev.loam.server.config;

import dev.loam.protocol.admin.Hosts;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The type, range and rules of each key that belongs to the whole server. */
final class ServerSchema {
    private static final List<String> ALGORITHMS =
            List.of("ES256", "ES384", "ES512", "RS256", "RS384", "RS512", "PS256", "PS384", "PS512");
    private static final Set<String> WILDCARDS = Set.of("0.0.0.0", "::", "[::]");

    private record Listener(String portKey, String bind, int port) {
        boolean collidesWith(Listener other) {
            return port != 0
                    && port == other.port
                    && (bind.equals(other.bind) || WILDCARDS.contains(bind) || WILDCARDS.contains(other.bind));
        }
    }

    private final Values values;
    private final List<Listener> listeners = new ArrayList<>();

    private ServerSchema(Values values) {
        this.values = values;
    }

    static ServerConfig read(Values values) {
        ServerSchema schema = new ServerSchema(values);
        return new ServerConfig(
                schema.network(),
                schema.ops(),
                schema.tls(),
                schema.auth(),
                values.integer("players.max", 1, 65_536),
                values.optional("memory.limit", key -> values.bytes(key, "128 MiB", "64 TiB")),
                new ServerConfig.Log(values.choice("log.format", ServerConfig.Log.Format.class)),
                new ServerConfig.Backup(
                        values.optional("backup.directory", values::path),
                        values.duration("backup.interval", "1s", "365d"),
                        values.integer("backup.keep", 1, 100_000)),
                StorageSchema.database(values),
                StorageSchema.cluster(values),
                values.worlds().stream()
                        .map(name -> WorldSchema.read(name, values.forWorld(name)))
                        .toList());
    }

    private ServerConfig.Network network() {
        String bind = values.host("network.bind");
        return new ServerConfig.Network(
                bind,
                port("network.port", bind),
                port("network.websocket_port", bind),
                Objects.requireNonNullElse(values.optional("network.allowed_origins", this::origins), List.of()),
                values.flag("network.proxy_protocol"),
                values.duration("network.login_timeout", "100ms", "1h"),
                values.duration("network.idle_timeout", "100ms", "1d"),
                values.integer("network.max_pending_logins", 1, 1_000_000),
                values.integer("network.messages_per_second", 1, 1_000_000));
    }

    private List<String> origins(String key) {
        List<String> origins = Stream.of(values.text(key).split("[\\s,]+"))
                .filter(origin -> !origin.isEmpty())
                .map(Hosts::origin)
                .toList();
        values.require(
                origins.stream().allMatch(origin -> origin.matches("\\*|[a-z][\\w+.-]*://[\\w.:\\[\\]-]+")),
                key,
                "must be * or origins with commas between them, such as https://play.example.com:7451");
        return origins;
    }

    private ServerConfig.Ops ops() {
        String bind = values.host("ops.bind");
        String metricsBind = values.host("ops.metrics_bind");
        return new ServerConfig.Ops(
                bind,
                port("ops.port", bind),
                metricsBind,
                values.optional("ops.metrics_port", key -> port(key, metricsBind)));
    }

    private int port(String key, String bind) {
        Listener listener = new Listener(key, bind, values.integer(key, 0, 65_535));
        for (Listener other : listeners) {
            values.require(!listener.collidesWith(other), key, "must differ from " + values.describe(other.portKey()));
        }
        listeners.add(listener);
        return listener.port();
    }

    private ServerConfig.Tls tls() {
        Path certificate = values.optional("tls.certificate", values::path);
        Path privateKey = values.optional("tls.private_key", values::path);
        values.require(certificate == null || privateKey != null, "tls.certificate", "needs tls.private_key");
        values.require(privateKey == null || certificate != null, "tls.private_key", "needs tls.certificate");
        return new ServerConfig.Tls(values.choice("tls.mode", ServerConfig.Tls.Mode.class), certificate, privateKey);
    }

    private ServerConfig.Auth auth() {
        var auth = new ServerConfig.Auth(
                values.choice("auth.mode", ServerConfig.Auth.Mode.class),
                values.optional("auth.jwks", this::keyLocation),
                values.oneOf("auth.algorithm", ALGORITHMS),
                values.text("auth.audience"),
                values.optional("auth.issuer", values::text));
        values.require(
                auth.jwks() == null || auth.mode() == ServerConfig.Auth.Mode.TOKEN,
                "auth.jwks",
                "would go unchecked with " + values.describe("auth.mode"));
        values.require(auth.issuer() == null || auth.jwks() != null, "auth.issuer", "needs auth.jwks");
        return auth;
    }

    private String keyLocation(String key) {
        String location = values.text(key);
        values.require(
                !location.contains("://") || isSafeUrl(location),
                key,
                "must be a file, or an https URL with no password (http only on loopback)");
        return location;
    }

    private static boolean isSafeUrl(String url) {
        try {
            URI uri = new URI(url);
            return uri.getHost() != null
                    && uri.getUserInfo() == null
                    && (url.startsWith("https://") || (url.startsWith("http://") && Hosts.isLoopback(uri.getHost())));
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
