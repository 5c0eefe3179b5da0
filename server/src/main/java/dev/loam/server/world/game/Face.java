package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;

/** The six sides of a block or a chunk. */
enum Face {
    WEST(-1, 0, 0),
    EAST(1, 0, 0),
    DOWN(0, -1, 0),
    UP(0, 1, 0),
    NORTH(0, 0, -1),
    SOUTH(0, 0, 1);

    @SuppressWarnings("MutablePublicArray") // Never written to; values() would copy it in the hottest loop.
    static final Face[] ALL = values();

    private final int dx;
    private final int dy;
    private final int dz;

    /** From a voxel's index to that of the one beside it. */
    private final int step;

    /** The bits of an index that are this face's axis, and what they are at the face. */
    private final int axis;

    private final int edge;

    Face(int dx, int dy, int dz) {
        this.dx = dx;
        this.dy = dy;
        this.dz = dz;
        step = ChunkPos.voxelIndex(dx, dy, dz);
        axis = Math.abs(step) * (ChunkPos.SIZE - 1);
        edge = step > 0 ? axis : 0;
    }

    /** The faces of its chunk that a voxel is at, as their {@link #bit}s. */
    static int allAt(int index) {
        int faces = 0;
        for (Face face : ALL) {
            faces |= face.leaves(index) ? face.bit() : 0;
        }
        return faces;
    }

    /** The voxels of a row that are at this face, with a bit for each x. */
    int inRow(int y, int z) {
        boolean first = leaves(ChunkPos.voxelIndex(0, y, z));
        boolean last = leaves(ChunkPos.voxelIndex(ChunkPos.SIZE - 1, y, z));
        return first && last ? -1 : first ? 1 : last ? Integer.MIN_VALUE : 0;
    }

    /** Whether a step this way from the voxel leaves its chunk. */
    boolean leaves(int index) {
        return (index & axis) == edge;
    }

    /** The index of the voxel on this side, in whichever chunk it is, before any {@link #fold}. */
    int next(int index) {
        return leaves(index) ? index ^ axis : index + step;
    }

    ChunkPos of(ChunkPos chunk, Geometry geometry) {
        return geometry.wrap(chunk.plus(dx, dy, dz));
    }

    /** How the chunk on this side is turned, which it is only over a planet's edge. */
    Fold fold(ChunkPos chunk, Geometry geometry) {
        return geometry.homeward(chunk.plus(dx, dy, dz));
    }

    /** This face in a set of them. */
    @SuppressWarnings("EnumOrdinal")
    int bit() {
        return 1 << ordinal();
    }
}
