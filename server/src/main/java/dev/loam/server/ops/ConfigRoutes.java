package dev.loam.server.ops;

import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.Settings;
import dev.loam.server.world.WorldAdmin;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows the settings in force, and reads them afresh. Thread-safe. */
public final class ConfigRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigRoutes.class);

    /** The sections that a running world takes up. */
    private static final Set<String> RELOADABLE = Set.of("loading", "visibility", "rules", "saving", "tickets");

    private final ConfigSource source;
    private final WorldAdmin world;
    private volatile Settings settings;

    public record Listing(List<Settings.Entry> settings) {}

    public record Reloaded(List<Settings.Entry> changed) {}

    private ConfigRoutes(ConfigSource source, Settings settings, WorldAdmin world) {
        this.source = source;
        this.settings = settings;
        this.world = world;
    }

    public static void addTo(Router router, Worlds worlds, ConfigSource source, Settings atStart) {
        ConfigRoutes config = new ConfigRoutes(source, atStart, worlds.main().admin());
        router.get("/api/config", request -> new Listing(config.settings.entries()));
        router.post("/api/reload", request -> config.reload());
    }

    private synchronized Reloaded reload() {
        Settings fresh;
        try {
            fresh = source.load();
        } catch (ConfigException e) {
            throw ApiException.badRequest("nothing was reloaded: " + e.getMessage());
        }
        List<String> changed = settings.differingKeys(fresh);
        List<String> fixed = changed.stream()
                .filter(key -> !RELOADABLE.contains(key.substring(0, key.indexOf('.'))))
                .toList();
        if (!fixed.isEmpty()) {
            throw ApiException.badRequest(
                    "nothing was reloaded: a change to " + String.join(", ", fixed) + " needs a restart");
        }
        Worlds.await(world.reconfigure(fresh.config().world()));
        settings = fresh;
        LOG.info("Reloaded the configuration; changed: {}", changed);
        return new Reloaded(fresh.entries().stream()
                .filter(entry -> changed.contains(entry.key()))
                .toList());
    }
}
