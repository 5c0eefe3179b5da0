package dev.loam.server.config;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;
import java.util.ArrayList;
import java.util.List;

/** The type, range and rules of each key of far terrain and of fog. */
final class FarSchema {
    private static final int MAX_RADIUS_TILES = 16;
    private static final int MAX_HYSTERESIS_TILES = 4;
    private static final int MAX_HORIZON = (MAX_RADIUS_TILES * ChunkPos.SIZE) << Protocol.MAX_LEVEL;

    private FarSchema() {}

    static WorldConfig.Far far(Values values) {
        List<WorldConfig.Level> levels = new ArrayList<>();
        for (int level = 1; level <= Protocol.MAX_LEVEL; level++) {
            int tile = ChunkPos.SIZE << level;
            levels.add(new WorldConfig.Level(
                    values.integer("far.level_" + level + ".distance", tile, MAX_RADIUS_TILES * tile),
                    values.integer("far.level_" + level + ".hysteresis", 1, MAX_HYSTERESIS_TILES * tile)));
        }
        Integer limit = values.optional("far.max_horizon", key -> values.integer(key, 0, MAX_HORIZON));
        return new WorldConfig.Far(limit == null ? MAX_HORIZON : limit, List.copyOf(levels));
    }

    static WorldConfig.Render render(Values values) {
        Integer start = values.optional("fog.start", key -> values.integer(key, 0, MAX_HORIZON));
        Integer end = values.optional("fog.end", key -> values.integer(key, 0, MAX_HORIZON));
        values.require(
                start == null || end == null || start <= end,
                "fog.start",
                "must be at most " + values.describe("fog.end"));
        String color = values.text("fog.color");
        values.require(color.matches("#?\\p{XDigit}{6}"), "fog.color", "must be six hex digits, such as \"#b8d4f0\"");
        return new WorldConfig.Render(
                values.optional("render.distance", key -> values.integer(key, 1, MAX_HORIZON)),
                values.flag("fog.enabled"),
                start,
                end,
                Integer.parseInt(color.replace("#", ""), 16));
    }
}
