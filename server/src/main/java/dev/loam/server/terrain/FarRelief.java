package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;

/**
 * The landscape under a tile and a margin round it, sampled at every second voxel. Coordinates are in blocks from the
 * tile's corner. At level 1 the points are those of {@link Relief}, so the ground meets that of the chunks.
 */
final class FarRelief {
    private static final int POINTS = SIZE / 2 + 3;

    private final int stepShift;
    private final float[] heights = new float[POINTS * POINTS];
    private final Biome[] biomes = new Biome[POINTS * POINTS];

    FarRelief(Landscape landscape, ChunkPos tile) {
        stepShift = tile.level() + 1;
        long step = 1L << stepShift;
        BlockPos first = tile.origin().plus(-step, 0, -step);
        for (int i = 0; i < heights.length; i++) {
            heights[i] = landscape.height(first.x() + i % POINTS * step, first.z() + i / POINTS * step);
        }
        // Points that are far apart miss the steepest parts of a slope.
        float roughness = 0.85f + 0.15f * tile.level();
        for (int i = 0; i < heights.length; i++) {
            float riseX = heights[i % POINTS < POINTS - 1 ? i + 1 : i - 1] - heights[i];
            float riseZ = heights[i / POINTS < POINTS - 1 ? i + POINTS : i - POINTS] - heights[i];
            float steepness = roughness * (float) Math.sqrt(riseX * riseX + riseZ * riseZ) / (float) step;
            biomes[i] = landscape.biome(
                    first.x() + i % POINTS * step, first.z() + i / POINTS * step, heights[i], steepness);
        }
    }

    /** The y of the first block above the ground. */
    int height(int x, int z) {
        int at = point(x, z);
        int mask = (1 << stepShift) - 1;
        float perBlock = 1f / (mask + 1);
        float u = (x & mask) * perBlock;
        float near = Noise.lerp(heights[at], heights[at + 1], u);
        float far = Noise.lerp(heights[at + POINTS], heights[at + POINTS + 1], u);
        return (int) Math.floor(Noise.lerp(near, far, (z & mask) * perBlock));
    }

    /** That of the nearest point. */
    Biome biome(int x, int z, int height) {
        int half = 1 << (stepShift - 1);
        return biomes[point(x + half, z + half)].at(height);
    }

    /** The ground of the column of chunks that starts at an offset. */
    Flora.Site site(int atX, int atZ) {
        return new Flora.Site() {
            @Override
            public int height(int x, int z) {
                return FarRelief.this.height(atX + x, atZ + z);
            }

            @Override
            public Biome biome(int x, int z, int height) {
                return FarRelief.this.biome(atX + x, atZ + z, height);
            }
        };
    }

    private int point(int x, int z) {
        return ((z >> stepShift) + 1) * POINTS + (x >> stepShift) + 1;
    }
}
