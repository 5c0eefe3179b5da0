package dev.loam.server.storage;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import java.util.function.ToIntBiFunction;

/**
 * Makes tiles out of whole chunks, for a generator that cannot make them at scale. A tile of level 4 spans 4,096
 * chunks, so it takes only 4 by 4 columns, each standing in for those round it. Thread-safe.
 */
final class TileSampler {
    /** Up to this level every column is generated. */
    private static final int EXACT_LEVEL = 2;

    /** Nobody sees through this many chunks without air, even if they are water. What is below is not generated. */
    private static final int OPAQUE_CHUNKS = 2;

    private final ToIntBiFunction<ChunkPos, char[]> generator;
    private final int minChunkY;
    private final int maxChunkY;

    /** The generator answers as {@link Generator#generate} does. */
    TileSampler(ToIntBiFunction<ChunkPos, char[]> generator, int minChunkY, int maxChunkY) {
        this.generator = generator;
        this.minChunkY = minChunkY;
        this.maxChunkY = maxChunkY;
    }

    /** Fills the layers that are within the world's heights. */
    void fill(ChunkPos tile, char[] voxels) {
        int width = SIZE >> Math.min(tile.level(), EXACT_LEVEL);
        char[] scratch = new char[ChunkPos.VOLUME];
        for (int z = 0; z < SIZE; z += width) {
            for (int x = 0; x < SIZE; x += width) {
                new Pillar(tile, x, z, width, voxels).fill(scratch);
            }
        }
    }

    /** The part of a tile that one column of chunks stands for. Its corner and width are in the tile's voxels. */
    private final class Pillar {
        private final ChunkPos first;
        private final int level;
        private final int side;
        private final int corner;
        private final int width;
        private final char[] voxels;

        Pillar(ChunkPos tile, int x, int z, int width, char[] voxels) {
            this.width = width;
            this.voxels = voxels;
            level = tile.level();
            side = SIZE >> level;
            corner = z * SIZE + x;
            first = tile.origin().chunk().plus((x + width / 2) / side, 0, (z + width / 2) / side);
        }

        void fill(char[] scratch) {
            int airless = 0;
            for (long y = Math.min((1 << level) - 1, maxChunkY - first.y());
                    y >= 0 && first.y() + y >= minChunkY;
                    y--) {
                int bottom = (int) y * side;
                if (airless >= OPAQUE_CHUNKS) {
                    paint(bottom, (u, layer, v) -> voxels[(bottom + side) * AREA + corner + v * SIZE + u]);
                    continue;
                }
                int uniform = generator.applyAsInt(first.plus(0, y, 0), scratch);
                Miniature chunk = uniform == Generator.FILLED ? new Miniature(scratch) : null;
                boolean solid = paint(
                        bottom,
                        (u, layer, v) -> chunk == null
                                ? (char) uniform
                                : chunk.voxel(level, u * side / width, layer, v * side / width));
                airless = solid ? airless + 1 : 0;
            }
        }

        /** Paints one chunk's layers, and returns whether they have no air. */
        private boolean paint(int bottom, Brush brush) {
            boolean solid = true;
            for (int layer = 0; layer < side; layer++) {
                for (int v = 0; v < width; v++) {
                    for (int u = 0; u < width; u++) {
                        char block = brush.at(u, layer, v);
                        voxels[(bottom + layer) * AREA + corner + v * SIZE + u] = block;
                        solid &= block != 0;
                    }
                }
            }
            return solid;
        }
    }

    private interface Brush {
        char at(int u, int layer, int v);
    }
}
