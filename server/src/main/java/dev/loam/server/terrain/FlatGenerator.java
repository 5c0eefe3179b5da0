package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.VOLUME;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import java.util.Arrays;
import java.util.function.ToIntFunction;

/** Grass at y = -1, on three layers of dirt, on stone. */
final class FlatGenerator implements Generator {
    private static final int DIRT_LAYERS = 3;

    private final int air;
    private final char stone;
    private final char dirt;
    private final char grass;

    FlatGenerator(ToIntFunction<String> blockIds) {
        air = blockIds.applyAsInt("air");
        stone = (char) blockIds.applyAsInt("stone");
        dirt = (char) blockIds.applyAsInt("dirt");
        grass = (char) blockIds.applyAsInt("grass");
    }

    @Override
    public int version() {
        return 1;
    }

    @Override
    public BlockPos spawn() {
        return new BlockPos(0, 0, 0);
    }

    @Override
    public int generate(ChunkPos chunk, char[] voxels) {
        if (chunk.y() != -1) {
            return chunk.y() >= 0 ? air : stone;
        }
        int grassStart = VOLUME - AREA;
        int dirtStart = grassStart - (DIRT_LAYERS >> chunk.level()) * AREA;
        Arrays.fill(voxels, 0, dirtStart, stone);
        Arrays.fill(voxels, dirtStart, grassStart, dirt);
        Arrays.fill(voxels, grassStart, VOLUME, grass);
        return FILLED;
    }

    @Override
    public int generateTile(ChunkPos tile, char[] voxels) {
        return generate(tile, voxels);
    }
}
