package dev.loam.server.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.loam.protocol.Protocol;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads keys as typed values within ranges, and remembers what it read. */
final class Values {
    private final Layers layers;
    private final String world;
    private final Map<String, Settings.Used> used;

    Values(Layers layers) {
        this(layers, Protocol.DEFAULT_WORLD, new TreeMap<>());
    }

    private Values(Layers layers, String world, Map<String, Settings.Used> used) {
        this.layers = layers;
        this.world = world;
        this.used = used;
    }

    List<String> worlds() {
        return layers.worlds();
    }

    Values forWorld(String name) {
        return new Values(layers, name, used);
    }

    Map<String, Settings.Used> used() {
        return used;
    }

    /** Null if the key is {@code none}. */
    <T> @Nullable T optional(String key, Function<String, T> reader) {
        Layers.Given given = layers.get(world, key);
        if (!given.text().equals(Layers.NONE)) {
            return reader.apply(key);
        }
        remember(key, new Settings.Used(Layers.NONE, Layers.NONE, given.origin()));
        return null;
    }

    /** Gives a key that is {@code none} the value that follows from another. */
    int derive(String key, int value, String origin) {
        remember(key, new Settings.Used(Integer.toString(value), (long) value, origin));
        return value;
    }

    boolean isDefault(String key) {
        return layers.get(world, key).origin().equals("default");
    }

    /** Only a module knows the types of its keys, so here they are all text. */
    ModuleSettings moduleSettings() {
        Map<String, Layers.Given> given = new TreeMap<>();
        for (String key : layers.moduleKeys(world)) {
            Layers.Given value = layers.get(world, key);
            given.put(key, value);
            remember(key, new Settings.Used(value.text(), value.text(), value.origin()));
        }
        return new ModuleSettings(given);
    }

    String text(String key) {
        return read(key, "some text", text -> text, text -> !text.isBlank());
    }

    /** Text that must never be printed. In its place, the settings list what {@code shown} makes of it. */
    String secret(String key, UnaryOperator<String> shown) {
        Layers.Given given = layers.get(world, key);
        remember(key, new Settings.Used(shown.apply(given.text()), given.text(), given.origin()));
        return given.text();
    }

    /** As {@link #require}, for a secret. */
    void requireQuietly(boolean condition, String key, String complaint) {
        if (!condition) {
            throw new ConfigException(key + " (" + layers.get(world, key).origin() + ") " + complaint);
        }
    }

    Path path(String key) {
        return read(key, "a path", Path::of, path -> !path.toString().isBlank());
    }

    String host(String key) {
        return read(
                key,
                "an IP address or a host name, without a port",
                text -> text,
                text -> text.matches("[\\w.-]+|\\[?\\p{XDigit}*:\\p{XDigit}*:[\\w:.%]*]?"));
    }

    int integer(String key, int min, int max) {
        return (int) whole(key, min, max);
    }

    long whole(String key, long min, long max) {
        return read(
                key,
                "a whole number from " + min + " to " + max,
                text -> new BigDecimal(text).longValueExact(),
                value -> value >= min && value <= max);
    }

    double number(String key, double min, int max) {
        return read(
                key,
                "a number from " + min + " to " + max,
                text -> new BigDecimal(text).doubleValue(),
                value -> value >= min && value <= max);
    }

    boolean flag(String key) {
        return read(key, "true or false", text -> hocon(text).getBoolean("value"), value -> true);
    }

    Duration duration(String key, String min, String max) {
        return within(key, "a time with its unit", min, max, Values::parseDuration);
    }

    static Duration parseDuration(String text) {
        // HOCON would read a bare 10 as milliseconds, which nobody means.
        if (text.matches("[\\d.]+") && !text.equals("0")) {
            throw new IllegalArgumentException();
        }
        return hocon(text).getDuration("value");
    }

    long bytes(String key, String min, String max) {
        return within(key, "a size", min, max, text -> hocon(text).getBytes("value"));
    }

    String oneOf(String key, List<String> choices) {
        return read(
                key,
                (choices.size() > 1 ? "one of " : "") + String.join(", ", choices),
                text -> choices.stream()
                        .filter(text::equalsIgnoreCase)
                        .findAny()
                        .orElse(""),
                choices::contains);
    }

    <E extends Enum<E>> E choice(String key, Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        return type.getEnumConstants()[names.indexOf(oneOf(key, names))];
    }

    /** Refuses the key unless the condition holds. The complaint completes a sentence that begins with the key. */
    void require(boolean condition, String key, String complaint) {
        if (!condition) {
            throw new ConfigException(describe(key) + " " + complaint);
        }
    }

    /** The key as the user wrote it, with its value and origin. */
    String describe(String key) {
        Layers.Given given = layers.get(world, key);
        return given.key() + " = " + given.text() + " (" + given.origin() + ")";
    }

    private <T extends Comparable<T>> T within(
            String key, String kind, String min, String max, Function<String, T> parser) {
        return read(
                key,
                kind + " from " + min + " to " + max,
                parser,
                value -> value.compareTo(parser.apply(min)) >= 0 && value.compareTo(parser.apply(max)) <= 0);
    }

    private <T> T read(String key, String expected, Function<String, T> parser, Predicate<T> legal) {
        Layers.Given given = layers.get(world, key);
        T value;
        try {
            value = parser.apply(given.text());
        } catch (IllegalArgumentException | ArithmeticException | com.typesafe.config.ConfigException e) {
            throw new ConfigException(describe(key) + " must be " + expected);
        }
        require(!given.text().equals(Layers.NONE) && legal.test(value), key, "must be " + expected);
        remember(key, new Settings.Used(given.text(), value, given.origin()));
        return value;
    }

    private void remember(String key, Settings.Used value) {
        used.put(world.equals(Protocol.DEFAULT_WORLD) ? key : Layers.worldKey(world, key), value);
    }

    static Config hocon(String text) {
        return ConfigValueFactory.fromAnyRef(text).atKey("value");
    }
}
