package dev.loam.server.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A loaded configuration, and where each of its values came from. */
public final class Settings {
    /** One effective value, fit to show. */
    public record Entry(String key, String value, String origin) {}

    /** One effective value: as written, and as understood. */
    record Used(String text, Object value, String origin) {}

    private final ServerConfig config;
    private final Map<String, Used> used;

    Settings(ServerConfig config, Map<String, Used> used) {
        this.config = config;
        this.used = used;
    }

    public ServerConfig config() {
        return config;
    }

    /** Every key, in alphabetical order. */
    public List<Entry> entries() {
        return used.entrySet().stream()
                .map(e -> new Entry(
                        e.getKey(),
                        Printable.of(e.getValue().text()),
                        Printable.of(e.getValue().origin())))
                .toList();
    }

    /** The keys whose meaning differs: {@code 60s} and {@code 1m} do not. */
    public List<String> differingKeys(Settings other) {
        return Stream.concat(used.keySet().stream(), other.used.keySet().stream())
                .distinct()
                .filter(key -> !valueOf(key).equals(other.valueOf(key)))
                .toList();
    }

    private Optional<Object> valueOf(String key) {
        return Optional.ofNullable(used.get(key)).map(Used::value);
    }
}
