package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;

/** The layers of chunks that a world has, both ends included. */
public record HeightRange(int minChunkY, int maxChunkY) {
    public static HeightRange ofBlocks(int minY, int maxY) {
        return new HeightRange(minY >> ChunkPos.SHIFT, maxY >> ChunkPos.SHIFT);
    }

    public boolean contains(long chunkY) {
        return chunkY >= minChunkY && chunkY <= maxChunkY;
    }

    public int layers() {
        return maxChunkY - minChunkY + 1;
    }
}
