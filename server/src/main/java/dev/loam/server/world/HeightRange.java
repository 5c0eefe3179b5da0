package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;

/** The layers of chunks that a world has, both ends included. */
public record HeightRange(int minChunkY, int maxChunkY) {
    public static HeightRange ofBlocks(int minY, int maxY) {
        return new HeightRange(minY >> ChunkPos.SHIFT, maxY >> ChunkPos.SHIFT);
    }

    public boolean contains(long chunkY) {
        return chunkY >= minChunkY && chunkY <= maxChunkY;
    }

    /** The slots of a page that are in these layers. */
    long slotsOf(PagePos page) {
        long slots = 0;
        for (int y = 0; y < PagePos.SIZE; y++) {
            slots |= contains((page.y() << PagePos.SHIFT) + y) ? 0xFFFFL << PagePos.slot(0, y, 0) : 0;
        }
        return slots;
    }

    public int layers() {
        return maxChunkY - minChunkY + 1;
    }
}
