package dev.loam.server.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settings of a whole server. {@code reference.conf} explains each key. */
public record ServerConfig(
        Network network,
        Ops ops,
        Tls tls,
        Auth auth,
        int maxPlayers,
        @Nullable Long memoryLimitBytes,
        Log log,
        Backup backup,
        @Nullable Database database,
        Cluster cluster,
        List<WorldConfig> worlds) {

    /** The default world, which always exists, and comes first. */
    public WorldConfig world() {
        return worlds.get(0);
    }

    public List<String> worldNames() {
        return worlds.stream().map(WorldConfig::name).toList();
    }

    /** What to tell an operator about a stored world that this configuration would not serve; else empty. */
    public Optional<String> whyNotServed(String world) {
        return worldNames().contains(world)
                ? Optional.empty()
                : Optional.of(("World '%1$s' is stored, but is served only if the configuration names it:"
                                + " add `worlds.%1$s {}` to the file, or --set worlds.%1$s.world.seed=none")
                        .formatted(world));
    }

    public record Network(
            String bind,
            int port,
            int websocketPort,
            List<String> allowedOrigins,
            boolean proxyProtocol,
            Duration loginTimeout,
            Duration idleTimeout,
            int maxPendingLogins,
            int messagesPerSecond) {}

    /** Metrics and health get a plain listener of their own when {@code metricsPort} is set. */
    public record Ops(
            String bind,
            int port,
            String metricsBind,
            @Nullable Integer metricsPort) {}

    public record Tls(
            Tls.Mode mode,
            @Nullable Path certificate,
            @Nullable Path privateKey) {
        public enum Mode {
            /** On for each listener that is not on loopback. */
            AUTO,
            ON,
            OFF
        }
    }

    public record Auth(
            Auth.Mode mode,
            @Nullable String jwks,
            String algorithm,
            String audience,
            @Nullable String issuer) {
        public enum Mode {
            TOKEN,
            OPEN
        }
    }

    public record Log(Format format) {
        public enum Format {
            TEXT,
            JSON
        }
    }

    /** A PostgreSQL database: its JDBC URL with no query, and the driver's parameters, among which are secrets. */
    public record Database(String url, Map<String, String> parameters, int connections) {
        @Override
        public String toString() {
            return url;
        }
    }

    /** How this server appears to the others on its database. What is null follows from its listeners. */
    public record Cluster(
            @Nullable String name,
            @Nullable String host,
            @Nullable Integer port,
            @Nullable String websocketUrl,
            Duration lease) {}

    /** Backups run on a schedule when {@code directory} is set. */
    public record Backup(@Nullable Path directory, Duration interval, int keep) {}
}
