package dev.loam.server.ops;

import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.Settings;
import dev.loam.server.world.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows the settings in force, and reads them afresh. Thread-safe. */
public final class ConfigRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigRoutes.class);

    /** The sections that a running world takes up. */
    private static final Set<String> RELOADABLE =
            Set.of("loading", "far", "render", "fog", "visibility", "rules", "saving", "tickets");

    private final ConfigSource source;
    private final Worlds worlds;
    private final Consumer<ServerConfig> onReload;
    private volatile Settings settings;

    public record Listing(List<Settings.Entry> settings) {}

    public record Reloaded(List<Settings.Entry> changed) {}

    private ConfigRoutes(ConfigSource source, Settings settings, Worlds worlds, Consumer<ServerConfig> onReload) {
        this.onReload = onReload;
        this.source = source;
        this.settings = settings;
        this.worlds = worlds;
    }

    /** {@code onReload} is told of new settings, for the worlds that start later. */
    public static void addTo(
            Router router, Worlds worlds, ConfigSource source, Settings atStart, Consumer<ServerConfig> onReload) {
        ConfigRoutes config = new ConfigRoutes(source, atStart, worlds, onReload);
        router.get("/api/config", request -> new Listing(config.settings.entries()));
        router.post("/api/reload", request -> config.reload());
    }

    private static String section(String key) {
        String general = key.replaceFirst("^worlds\\.[^.]+\\.", "");
        return general.substring(0, general.indexOf('.'));
    }

    private synchronized Reloaded reload() {
        Settings fresh;
        try {
            fresh = source.load();
        } catch (ConfigException e) {
            throw ApiException.badRequest("nothing was reloaded: " + e.getMessage());
        }
        if (!Set.copyOf(fresh.config().worldNames())
                .equals(Set.copyOf(settings.config().worldNames()))) {
            throw ApiException.badRequest("nothing was reloaded: adding or removing a world needs a restart");
        }
        List<String> changed = settings.differingKeys(fresh);
        List<String> fixed = changed.stream()
                .filter(key -> !RELOADABLE.contains(section(key)))
                .toList();
        if (!fixed.isEmpty()) {
            throw ApiException.badRequest(
                    "nothing was reloaded: a change to " + String.join(", ", fixed) + " needs a restart");
        }
        onReload.accept(fresh.config());
        Map<String, World> running = worlds.byName();
        fresh.config().worlds().stream()
                .flatMap(config -> Stream.ofNullable(running.get(config.name()))
                        .map(world -> world.admin().reconfigure(config)))
                .toList()
                .forEach(Worlds::await);
        settings = fresh;
        LOG.info("Reloaded the configuration; changed: {}", changed);
        return new Reloaded(fresh.entries().stream()
                .filter(entry -> changed.contains(entry.key()))
                .toList());
    }
}
