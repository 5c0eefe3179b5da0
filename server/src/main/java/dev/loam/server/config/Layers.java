package dev.loam.server.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.admin.ServerOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text of each key, as one source after another sets it. {@code reference.conf} says which keys exist. */
final class Layers {
    static final String NONE = "none";

    private static final ConfigObject DEFAULTS =
            ConfigFactory.parseResources(Layers.class, "reference.conf").root();
    private static final String WORLDS = "worlds";
    private static final int MAX_WORLDS = 64;
    private static final Set<String> WORLD_SECTIONS = Set.of(
            "world",
            "loading",
            "far",
            "render",
            "fog",
            "spawn",
            "visibility",
            "rules",
            "saving",
            "tickets",
            "modules",
            "simulation",
            "updates",
            "entities");

    /** A key of a module's own section, for all worlds or for one. The module says later which of them exist. */
    private static final Pattern MODULE_KEY =
            Pattern.compile("(?:worlds\\.([^.]+)\\.)?(game\\.[a-z0-9]+\\.[a-z0-9_]+)");

    private static final String VARIABLE_PREFIX = "LOAM_";

    /** Kubernetes sets these in every pod beside a service whose name begins with "loam". */
    private static final Pattern SERVICE_LINK =
            Pattern.compile("\\w+_(SERVICE_(HOST|PORT)\\w*|PORT_\\d+_(TCP|UDP)\\w*)=.*|\\w+_PORT=(tcp|udp)://.*");

    record Given(String key, String text, String origin) {}

    private final Map<String, Given> given = new HashMap<>();
    private final Set<String> validKeys = new TreeSet<>();
    private final Set<String> worldKeys = new TreeSet<>();
    private final Set<String> worlds = new LinkedHashSet<>();

    Layers() {
        walk("", DEFAULTS, (key, value) -> {
            given.put(key, new Given(key, text(value), "default"));
            validKeys.add(key);
            if (WORLD_SECTIONS.contains(key.substring(0, key.indexOf('.')))) {
                worldKeys.add(key);
            }
        });
        addWorld(Protocol.DEFAULT_WORLD, "default");
    }

    static String worldKey(String world, String key) {
        return WORLDS + "." + world + "." + key;
    }

    /** The default world, and then each that a source names. */
    List<String> worlds() {
        return List.copyOf(worlds);
    }

    void addWorld(String name, String origin) {
        if (!WorldConfig.isName(name)) {
            throw new ConfigException(
                    "'" + name + "' (" + origin + ") cannot name a world: use " + WorldConfig.NAME_RULE);
        }
        if (worlds.add(name) && worlds.size() > MAX_WORLDS) {
            throw new ConfigException(
                    "world " + name + " (" + origin + ") is one more than the limit of " + MAX_WORLDS);
        }
        worldKeys.forEach(key -> validKeys.add(worldKey(name, key)));
    }

    /** A world's own value wins over the general one, wherever each was set. */
    Given get(String world, String key) {
        return Objects.requireNonNull(given.getOrDefault(worldKey(world, key), given.get(key)), key);
    }

    /** The keys given under {@code game}. */
    List<String> moduleKeys(String world) {
        return given.keySet().stream()
                .map(MODULE_KEY::matcher)
                .filter(Matcher::matches)
                .filter(key -> key.group(1) == null || key.group(1).equals(world))
                .map(key -> key.group(2))
                .toList();
    }

    void addFile(Path file, Map<String, String> environment) {
        ConfigObject root = parse(file, environment).root();
        if (root.get(WORLDS) instanceof ConfigObject named) {
            new TreeSet<>(named.keySet()).forEach(name -> addWorld(name, file.toString()));
        }
        walk("", root, (key, value) -> {
            String origin = value.origin().description().replaceFirst(": (\\d+)[-\\d]*$", ":$1");
            requireKnown(key, origin);
            if (value instanceof ConfigList) {
                throw new ConfigException(key + " (" + origin + ") must be one value, not a list");
            }
            given.put(key, new Given(key, text(value), origin));
        });
    }

    void addVariables(Map<String, String> environment) {
        new TreeSet<>(environment.keySet()).forEach(this::addWorldOfVariable);
        Map<String, String> keys = new TreeMap<>();
        for (String key : validKeys) {
            keys.put(VARIABLE_PREFIX + asVariable(key), key);
        }
        new TreeMap<>(environment).forEach((name, text) -> {
            if (!name.startsWith(VARIABLE_PREFIX)
                    || name.equals(ServerOptions.TOKEN_VARIABLE)
                    || text.isBlank()
                    || SERVICE_LINK.matcher(name + "=" + text).matches()) {
                return;
            }
            String key = name.matches(VARIABLE_PREFIX + "GAME_[A-Z0-9]+_[A-Z0-9_]+")
                    ? name.toLowerCase(Locale.ROOT).replaceFirst("loam_game_([^_]+)_", "game.$1.")
                    : keys.get(name);
            if (key == null) {
                throw new ConfigException("unknown variable " + name + " (environment); the nearest valid one is "
                        + Spelling.nearest(name, keys.keySet()));
            }
            addArgument(key, text, name);
        });
    }

    void addSet(String assignment) {
        List<String> parts = List.of(assignment.split("=", 2));
        String key = parts.get(0).strip();
        List<String> path = List.of(key.split("\\.", 3));
        if (path.size() == 3 && path.get(0).equals(WORLDS)) {
            addWorld(path.get(1), "--set");
        }
        requireKnown(key, "--set");
        if (parts.size() < 2) {
            throw new ConfigException(key + " (--set) has no value: write --set " + key + "=VALUE");
        }
        addArgument(key, parts.get(1), "--set");
    }

    /** In {@code LOAM_WORLDS_NETHER_WORLD_SEED}, the name is what lies between the start and the longest known ending. */
    private void addWorldOfVariable(String variable) {
        String start = VARIABLE_PREFIX + asVariable(WORLDS + ".");
        String rest = variable.startsWith(start) ? variable.substring(start.length()) : "";
        worldKeys.stream()
                .map(key -> asVariable("." + key))
                .filter(rest::endsWith)
                .max(Comparator.comparingInt(String::length))
                .map(ending -> rest.substring(0, rest.length() - ending.length()))
                .ifPresent(name -> addWorld(name.toLowerCase(Locale.ROOT), variable));
    }

    private static String asVariable(String key) {
        return key.replace('.', '_').toUpperCase(Locale.ROOT);
    }

    /** A bare value is taken as it stands, since HOCON would stumble on a URL or an IPv6 address. */
    private void addArgument(String key, String argument, String origin) {
        String text = argument.strip();
        if (text.startsWith("\"")) {
            try {
                text = ConfigFactory.parseString("value = " + text).getString("value");
            } catch (com.typesafe.config.ConfigException e) {
                throw new ConfigException(key + " (" + origin + ") begins with a quote, but is not a quoted string");
            }
        }
        given.put(key, new Given(key, text.equals("null") ? NONE : text, origin));
    }

    private void requireKnown(String key, String origin) {
        if (!validKeys.contains(key) && !MODULE_KEY.matcher(key).matches()) {
            throw new ConfigException("unknown key " + key + " (" + origin + "); the nearest valid key is "
                    + Spelling.nearest(key, validKeys));
        }
    }

    private static Config parse(Path file, Map<String, String> environment) {
        try {
            // The parser would misread bytes that are not UTF-8, and take lines that end in CR alone for one comment.
            if (Pattern.compile("\r[^\r\n]").matcher(Files.readString(file)).find()) {
                throw new ConfigException(file + " has lines that end in CR alone: save it with LF or CRLF");
            }
            Config parsed = ConfigFactory.parseFile(
                    file.toFile(),
                    ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF).setAllowMissing(false));
            Config variables =
                    ConfigValueFactory.fromMap(environment, "environment").toConfig();
            return parsed.resolveWith(parsed.withFallback(variables), ConfigResolveOptions.noSystem());
        } catch (CharacterCodingException e) {
            throw new ConfigException(file + " is not UTF-8 text: save it as UTF-8");
        } catch (IOException e) {
            throw new ConfigException("cannot read the configuration file " + file + " ("
                    + e.getClass().getSimpleName() + ")");
        } catch (com.typesafe.config.ConfigException e) {
            throw new ConfigException(
                    e instanceof com.typesafe.config.ConfigException.Parse && mayQuoteSecret(e.origin())
                            ? e.origin().description() + ": a line with a password or a URL cannot be parsed:"
                                    + " put each value in double quotes"
                            : String.valueOf(e.getMessage()));
        }
    }

    /** The parser quotes what it stumbles on, and may notice only on the line after. */
    private static boolean mayQuoteSecret(@Nullable ConfigOrigin origin) {
        if (origin == null || origin.filename() == null) {
            return false;
        }
        try (Stream<String> lines = Files.lines(Path.of(origin.filename()))) {
            return lines.limit(Math.max(0, origin.lineNumber()))
                    .skip(Math.max(0, origin.lineNumber() - 2))
                    .anyMatch(line -> line.contains("password") || line.contains("postgres"));
        } catch (IOException | UncheckedIOException e) {
            return true;
        }
    }

    private static void walk(String prefix, ConfigObject object, BiConsumer<String, ConfigValue> leaf) {
        new TreeMap<>(object).forEach((name, value) -> {
            if (value instanceof ConfigObject inner) {
                walk(prefix + name + ".", inner, leaf);
            } else {
                leaf.accept(prefix + name, value);
            }
        });
    }

    private static String text(ConfigValue value) {
        return value.unwrapped() == null ? NONE : value.atKey("value").getString("value");
    }
}
