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

    /** What {@link #generateTile} returns to leave the work to the server. */
    int CANNOT_SCALE = -2;

    /** A world pins this number, because untouched chunks are made anew on each load. New output, new version. */
    int version();

    /** The block of air in which a new player stands. */
    BlockPos spawn();

    /**
     * Either overwrites all of {@code voxels} with block ids and returns {@link #FILLED}, or returns the one block id
     * that the whole chunk holds, in which case the contents of {@code voxels} mean nothing.
     */
    int generate(ChunkPos chunk, char[] voxels);

    /**
     * As {@link #generate}, for a tile of far terrain, whose voxels are {@code 1 << tile.level()} blocks wide. A voxel
     * should show what is on top in it, and be air only if all of it is. What cannot be seen from outside may be left
     * out. Tiles are never stored, so their looks may change without a new version.
     *
     * <p>Without this the server shrinks samples of whole chunks, which is slower and coarser.
     */
    default int generateTile(ChunkPos tile, char[] voxels) {
        return CANNOT_SCALE;
    }
}
