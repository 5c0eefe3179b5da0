package dev.loam.server.api;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;

/**
 * Makes the terrain that was never stored. Its output is a pure function of the world's seed and the position.
 * Several worker threads call it at once.
 */
public interface Generator {
    /** What {@link #generate} returns when it has filled in the voxels. */
    int FILLED = -1;

    /** A world pins this number, because untouched chunks are made anew on each load. New output, new version. */
    int version();

    /** The block of air in which a new player stands. */
    BlockPos spawn();

    /**
     * Either overwrites all of {@code voxels} with block ids and returns {@link #FILLED}, or returns the one block id
     * that the whole chunk holds, in which case the contents of {@code voxels} mean nothing.
     */
    int generate(ChunkPos chunk, char[] voxels);
}
