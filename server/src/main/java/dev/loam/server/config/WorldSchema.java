package dev.loam.server.config;

import static dev.loam.server.config.WorldConfig.Terrain.PLANE;
import static dev.loam.server.config.WorldConfig.Terrain.PLANET;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Planet;
import java.util.List;
import java.util.Objects;

/** The type, range and rules of each key that belongs to a world. */
final class WorldSchema {
    private static final int CHUNK = ChunkPos.SIZE;
    private static final int MAX_Y = 1 << 20;
    private static final int MAX_HEIGHT = 4096;
    private static final long MAX_BORDER = BlockPos.LIMIT - 1024;
    private static final int UNLOAD_MARGIN = 64;
    private static final int MAX_COUNT = 100_000_000;

    private WorldSchema() {}

    static WorldConfig read(String name, Values values) {
        WorldConfig.Loading loading = loading(values);
        SimulationSchema simulation = new SimulationSchema(values, loading.distance());
        return new WorldConfig(
                name,
                terrain(values),
                loading,
                FarSchema.far(values),
                FarSchema.render(values),
                new WorldConfig.Spawn(values.flag("spawn.keep_loaded"), values.integer("spawn.radius", 0, 1024)),
                simulation.visibility("visibility."),
                rules(values),
                new WorldConfig.Saving(
                        values.duration("saving.snapshot_delay", "0s", "1d"),
                        values.integer("saving.snapshots_per_tick", 1, MAX_COUNT)),
                new WorldConfig.Tickets(
                        values.integer("tickets.max", 1, MAX_COUNT),
                        values.integer("tickets.max_columns", 1, MAX_COUNT),
                        values.integer("tickets.columns_per_module", 0, MAX_COUNT)),
                simulation.modules(),
                simulation.simulation(),
                simulation.updates(),
                simulation.entities());
    }

    private static WorldConfig.Terrain terrain(Values values) {
        String shape = values.optional("world.shape", key -> values.oneOf(key, List.of(PLANE, PLANET)));
        Long radius = values.optional("world.radius", key -> values.whole(key, Planet.MIN_RADIUS, Planet.MAX_RADIUS));
        values.require(radius == null || PLANET.equals(shape), "world.radius", "needs world.shape = planet");
        Integer minY = values.optional("world.min_y", key -> values.integer(key, -MAX_Y, MAX_Y - CHUNK));
        Integer maxY = values.optional("world.max_y", key -> values.integer(key, -MAX_Y + CHUNK - 1, MAX_Y - 1));
        values.require(minY == null || minY % CHUNK == 0, "world.min_y", "must be a multiple of 32");
        values.require(maxY == null || (maxY + 1) % CHUNK == 0, "world.max_y", "must be 1 below a multiple of 32");
        values.require(
                minY == null || maxY == null || (minY < maxY && maxY - minY < MAX_HEIGHT),
                "world.max_y",
                "must be above " + values.describe("world.min_y") + ", by less than " + MAX_HEIGHT);
        return new WorldConfig.Terrain(
                values.optional("world.seed", key -> values.whole(key, Long.MIN_VALUE, Long.MAX_VALUE)),
                values.optional("world.generator", values::text),
                minY,
                maxY,
                shape,
                radius);
    }

    private static WorldConfig.Loading loading(Values values) {
        int distance = values.integer("loading.distance", CHUNK, 1024);
        Integer given = values.optional("loading.unload_distance", key -> values.integer(key, CHUNK, 1280));
        int unloadDistance = given != null
                ? given
                : values.derive(
                        "loading.unload_distance", distance + UNLOAD_MARGIN, "loading.distance + " + UNLOAD_MARGIN);
        values.require(
                ChunkPos.chunksSpanning(unloadDistance) > ChunkPos.chunksSpanning(distance),
                "loading.unload_distance",
                "must be above " + values.describe("loading.distance") + " in whole chunks: try "
                        + (ChunkPos.chunksSpanning(distance) + 1) * CHUNK + " or more");
        return new WorldConfig.Loading(
                distance,
                unloadDistance,
                values.integer("loading.loads_per_tick", 1, MAX_COUNT),
                values.integer("loading.loads_per_player_per_tick", 1, MAX_COUNT),
                values.integer("loading.unloads_per_tick", 1, MAX_COUNT),
                values.bytes("loading.cache_size", "0", "64 TiB"),
                values.duration("loading.cache_time", "0s", "365d"));
    }

    private static WorldConfig.Rules rules(Values values) {
        Long border = values.optional("world.border", key -> values.whole(key, CHUNK, MAX_BORDER));
        return new WorldConfig.Rules(
                Objects.requireNonNullElse(border, MAX_BORDER),
                values.number("rules.walk_speed", 0.1, 100_000),
                values.number("rules.fly_speed", 0.1, 100_000),
                values.integer("rules.reach", 1, 4096),
                values.integer("rules.changes_per_second", 1, MAX_COUNT));
    }
}
