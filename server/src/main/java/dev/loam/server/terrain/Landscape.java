package dev.loam.server.terrain;

import static dev.loam.server.terrain.Noise.lerp;
import static dev.loam.server.terrain.Noise.ramp;

import dev.loam.protocol.Geometry;

/** The height and climate of {@code hills} at any single point, so that a caller may sample them at any stride. */
final class Landscape {
    /** The sea fills every open block below this. */
    static final int SEA_LEVEL = 0;

    static final int MIN_HEIGHT = -50;
    static final int MAX_HEIGHT = 250;

    private static final float RIVER_BED = -5;

    private final Geometry geometry;
    private final int face;
    private final Noise continents;
    private final Noise ranges;
    private final Noise peaks;
    private final Noise hills;
    private final Noise rivers;
    private final Noise warmth;
    private final Noise rain;

    /** That of one face, which goes on past its edges as its neighbours' do. */
    Landscape(long seed, Geometry geometry, int face) {
        this.geometry = geometry;
        this.face = face;
        continents = new Noise(Hash.nth(seed, 0), 1024);
        ranges = new Noise(Hash.nth(seed, 1), 1024);
        peaks = new Noise(Hash.nth(seed, 2), 256);
        hills = new Noise(Hash.nth(seed, 3), 128);
        rivers = new Noise(Hash.nth(seed, 4), 512);
        warmth = new Noise(Hash.nth(seed, 5), 1024);
        rain = new Noise(Hash.nth(seed, 6), 512);
    }

    /** The y of the first block above the ground, before rounding down. */
    float height(long x, long z) {
        Spot spot = Spot.at(geometry, face, x, z);
        float inland = continents.fractal(spot, 3) + 0.14f;
        float uplift = ranges.fractal(spot, 1);
        float rolling = hills.fractal(spot, 4);
        float height = lerp(-38, 4, ramp(inland, -0.35f, 0.08f)) + 26 * ramp(inland, 0, 0.6f);
        height += (rolling + 0.15f) * lerp(9, 38, ramp(uplift, -0.3f, 0.1f));
        float mountain = ramp(uplift, -0.06f, 0.36f) * ramp(inland, -0.1f, 0.26f);
        if (height > RIVER_BED) {
            float fromRiver = Math.abs(rivers.fractal(spot, 2) + 0.08f * rolling) + 0.4f * mountain;
            height = lerp(RIVER_BED, height, ramp(fromRiver, -0.01f, 0.11f));
        }
        if (mountain > 0) {
            height += 175 * mountain * peaks.ridges(spot, 5);
        }
        return Math.max(MIN_HEIGHT, Math.min(height, MAX_HEIGHT));
    }

    /** What covers ground of a given height and steepness, the latter in blocks of rise per block. */
    Biome biome(long x, long z, float height, float steepness) {
        if (height < SEA_LEVEL + 1.5f) {
            return height < SEA_LEVEL - 18 ? Biome.DEEP_SEA : Biome.SHORE;
        }
        Spot spot = Spot.at(geometry, face, x, z);
        float wet = rain.fractal(spot, 3);
        float warm = warmth.fractal(spot, 2) - height * (1 / 260f) + 0.1f * wet;
        boolean frozen = warm < -0.5f || height > 150 + 60 * warm;
        if (height > SEA_LEVEL + 12 && steepness > (frozen ? 1.5f : 1.1f)) {
            return Biome.CLIFF;
        }
        if (frozen) {
            return Biome.SNOW;
        }
        if (warm < -0.25f) {
            return Biome.TAIGA;
        }
        if (warm > 0.16f && wet < 0.05f && height < 60) {
            return Biome.DESERT;
        }
        return wet > 0.03f ? Biome.FOREST : Biome.PLAINS;
    }
}
