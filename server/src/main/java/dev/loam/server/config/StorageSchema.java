package dev.loam.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URL;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys of the database and the cluster. No complaint quotes the URL, any part of which may be a password. */
final class StorageSchema {
    private static final String URL = "storage.url";
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern ADDRESS =
            Pattern.compile("jdbc:postgresql:(?://(?:" + HOST + "(?:," + HOST + "){0,15})?/)?[\\w.%$-]*");

    private StorageSchema() {}

    static ServerConfig.@Nullable Database database(Values values) {
        String url = values.optional(URL, key -> values.secret(key, text -> text.replaceFirst("(?s)\\?.*", "?***")));
        String password = values.optional("storage.password", key -> values.secret(key, text -> "***"));
        int connections = values.integer("storage.connections", 2, 1000);
        values.requireQuietly(url != null || password == null, "storage.password", "needs " + URL);
        if (url == null) {
            return null;
        }
        values.require(
                values.optional("backup.directory", values::path) == null,
                "backup.directory",
                "is for RocksDB, but " + URL + " is set: back the database up with pg_dump or pg_basebackup");
        String[] parts = url.split("\\?", 2);
        values.requireQuietly(
                ADDRESS.matcher(parts[0]).matches(),
                URL,
                "must have the form jdbc:postgresql://HOST:PORT/DATABASE, with the user and password as parameters");
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String parameter : parts.length > 1 ? parts[1].split("&", -1) : new String[0]) {
            String[] sides = parameter.split("=", 2);
            String value = sides.length > 1 ? sides[1] : "";
            values.requireQuietly(
                    !Pattern.compile("%(?!\\p{XDigit}{2})").matcher(value).find(),
                    URL,
                    "has a % that begins no escape: write it as %25, or use storage.password");
            if (!parameter.isEmpty()) {
                parameters.put(sides[0], URLDecoder.decode(value, UTF_8));
            }
        }
        if (password != null) {
            parameters.put("password", password);
        }
        return new ServerConfig.Database(parts[0], Collections.unmodifiableMap(parameters), connections);
    }

    static ServerConfig.Cluster cluster(Values values) {
        String name = values.optional("cluster.name", values::text);
        values.require(
                name == null || name.matches("[\\w.:-]{1,64}"),
                "cluster.name",
                "must be 1 to 64 letters, digits, dots, colons, dashes or underscores");
        String websocketUrl = values.optional("cluster.websocket_url", values::text);
        values.require(
                websocketUrl == null || websocketUrl.matches("wss?://" + HOST + "/[\\w./-]{0,200}"),
                "cluster.websocket_url",
                "must have the form wss://HOST:PORT/ws");
        return new ServerConfig.Cluster(
                name,
                values.optional("cluster.host", values::host),
                values.optional("cluster.port", key -> values.integer(key, 1, 65_535)),
                websocketUrl,
                values.duration("cluster.lease", "1s", "10m"));
    }
}
