package dev.loam.server.terrain;

import org.jspecify.annotations.Nullable;

/** A kind of ground, and what grows on it. */
enum Biome {
    DEEP_SEA(Material.GRAVEL, Material.GRAVEL, 4),
    SHORE(Material.SAND, Material.SAND, 4),
    PLAINS(Material.GRASS, Material.DIRT, 4),
    FOREST(Material.GRASS, Material.DIRT, 4),
    TAIGA(Material.GRASS, Material.DIRT, 3),
    DESERT(Material.SAND, Material.SANDSTONE, 5),
    SNOW(Material.SNOW, Material.SNOW, 2),
    /** Nothing covers the rock, so this is where caves open and ores show. */
    CLIFF(Material.STONE, Material.STONE, 0);

    static final int MAX_COVER_DEPTH = 5;

    final Material top;
    final Material soil;

    /** How many blocks lie on the rock, the top one included. */
    final int coverDepth;

    Biome(Material top, Material soil, int coverDepth) {
        this.top = top;
        this.soil = soil;
        this.coverDepth = coverDepth;
    }

    /** Ground under water is always a sea's. */
    Biome at(int height) {
        return height < Landscape.SEA_LEVEL && this != DEEP_SEA ? SHORE : this;
    }

    /** What grows on a plot, given a throw from 0 to 99. */
    @Nullable
    Species plant(int percentile) {
        return switch (this) {
            case FOREST -> percentile < 55 ? Species.OAK : percentile < 75 ? Species.BIRCH : null;
            case PLAINS -> percentile < 2 ? Species.OAK : percentile < 8 ? Species.BUSH : null;
            case TAIGA -> percentile < 60 ? Species.PINE : null;
            case DESERT -> percentile < 8 ? Species.CACTUS : null;
            case DEEP_SEA, SHORE, SNOW, CLIFF -> null;
        };
    }
}
