package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import java.util.function.ToIntFunction;

/** Rolling grassland. */
final class HillsGenerator implements Generator {
    private final long seed;
    private final char air;
    private final char stone;
    private final char grass;

    HillsGenerator(long seed, ToIntFunction<String> blockIds) {
        this.seed = seed;
        air = (char) blockIds.applyAsInt("air");
        stone = (char) blockIds.applyAsInt("stone");
        grass = (char) blockIds.applyAsInt("grass");
    }

    @Override
    public int version() {
        return 1;
    }

    @Override
    public BlockPos spawn() {
        return new BlockPos(0, height(0, 0) + 1, 0);
    }

    @Override
    public int generate(ChunkPos chunk, char[] voxels) {
        if (chunk.y() != 0) {
            return chunk.y() > 0 ? air : stone;
        }
        for (int z = 0; z < SIZE; z++) {
            for (int x = 0; x < SIZE; x++) {
                int height = height(chunk.x() * SIZE + x, chunk.z() * SIZE + z);
                for (int y = 0; y < SIZE; y++) {
                    voxels[ChunkPos.voxelIndex(x, y, z)] = y > height ? air : y == height ? grass : stone;
                }
            }
        }
        return FILLED;
    }

    private int height(long x, long z) {
        return (Math.abs(Math.floorMod(x + seed, 100) - 50) + Math.abs(Math.floorMod(z, 140) - 70)) / 4;
    }
}
