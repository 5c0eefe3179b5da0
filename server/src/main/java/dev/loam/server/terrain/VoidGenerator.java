package dev.loam.server.terrain;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;

/** Nothing but air. */
record VoidGenerator(int air) implements Generator {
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
        return air;
    }

    @Override
    public int generateTile(ChunkPos tile, char[] voxels) {
        return air;
    }
}
