package dev.loam.server.config;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of game modules and of what they run in: the zones, and the budgets within them. */
final class SimulationSchema {
    private static final int MAX_DISTANCE = 1024;
    private static final int MAX_VISIBILITY = 512;
    private static final int MAX_COUNT = 100_000_000;

    private final Values values;
    private final int loadDistance;
    private final @Nullable Integer cap;
    private final double scale;

    SimulationSchema(Values values, int loadDistance) {
        this.values = values;
        this.loadDistance = loadDistance;
        cap = values.optional("simulation.distance", this::distance);
        scale = values.number("simulation.hysteresis_scale", 0, 16);
    }

    WorldConfig.Modules modules() {
        String disabled = values.optional("modules.disabled", values::text);
        return new WorldConfig.Modules(
                values.optional("modules.directory", values::path),
                disabled == null
                        ? Set.of()
                        : Set.copyOf(List.of(disabled.strip().split("\\s*,\\s*"))),
                values.moduleSettings());
    }

    WorldConfig.Simulation simulation() {
        return new WorldConfig.Simulation(
                values.duration("simulation.idle_after", "1s", "365d"),
                values.integer("simulation.max_anchors", 0, 65_536),
                values.integer("simulation.max_network_chunks", 1, 65_536));
    }

    WorldConfig.Updates updates() {
        return new WorldConfig.Updates(
                zone("updates"),
                values.integer("updates.per_tick", 1, MAX_COUNT),
                values.choice("updates.order", WorldConfig.Updates.Order.class),
                values.integer("updates.max_cascade", 0, 64),
                values.integer("updates.max_deferred", 0, MAX_COUNT),
                values.integer("updates.max_deferred_per_player", 0, MAX_COUNT));
    }

    WorldConfig.Entities entities() {
        return new WorldConfig.Entities(
                zone("entities"),
                visibility("entities.visibility_"),
                values.integer("entities.per_tick", 1, MAX_COUNT),
                values.integer("entities.max", 0, 1_000_000));
    }

    /** Sight needs no chunks, so only a cap that somebody has set shortens it. */
    WorldConfig.Visibility visibility(String prefix) {
        int wanted = values.integer(prefix + "distance", 1, MAX_VISIBILITY);
        int hysteresis = scaled(prefix, wanted, values.integer(prefix + "hysteresis", 0, MAX_VISIBILITY));
        int distance = Math.min(wanted, cap == null ? MAX_DISTANCE : cap);
        var visibility = new WorldConfig.Visibility(distance, Math.min(hysteresis, distance - 1));
        values.require(
                visibility.leaveDistance() <= MAX_VISIBILITY,
                prefix + "distance",
                "and " + values.describe(prefix + "hysteresis") + " must add up to at most " + MAX_VISIBILITY);
        return visibility;
    }

    private WorldConfig.Zone zone(String section) {
        int wanted = distance(section + ".distance");
        int hysteresis = scaled(section + ".", wanted, values.integer(section + ".hysteresis", 0, MAX_DISTANCE));
        int distance = Math.min(wanted, cap == null ? loadDistance : cap);
        return new WorldConfig.Zone(Math.max(1, distance - hysteresis), distance + hysteresis);
    }

    private int scaled(String prefix, int distance, int hysteresis) {
        int scaled = (int) Math.round(hysteresis * scale);
        values.require(
                scaled < distance,
                prefix + "distance",
                "must be above " + values.describe(prefix + "hysteresis") + " times "
                        + values.describe("simulation.hysteresis_scale"));
        return scaled;
    }

    /** A default gives way to a short load distance. A value that somebody has set contradicts it. */
    private int distance(String key) {
        int distance = values.integer(key, 1, MAX_DISTANCE);
        values.require(
                distance <= loadDistance || values.isDefault(key),
                key,
                "must be at most " + values.describe("loading.distance"));
        return distance;
    }
}
