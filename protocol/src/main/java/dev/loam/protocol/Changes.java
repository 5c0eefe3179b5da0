package dev.loam.protocol;

import dev.loam.protocol.v1.Delta;

/** The block changes in a {@link Delta}, each packed into one int. */
public final class Changes {
    private Changes() {}

    public static int pack(int voxelIndex, int block) {
        return (voxelIndex << Character.SIZE) | block;
    }

    public static int voxelIndex(int change) {
        return change >> Character.SIZE;
    }

    /** The chunk's revision once the delta is applied. */
    public static long revisionAfter(Delta delta) {
        return delta.getFromRevision() + delta.getChangesCount() + delta.getDataCount();
    }

    /** Throws {@link ProtocolException} if a change lies outside the chunk. */
    public static void apply(Delta delta, char[] voxels) {
        for (int i = 0; i < delta.getChangesCount(); i++) {
            apply(delta.getChanges(i), voxels);
        }
    }

    public static void apply(int change, char[] voxels) {
        if (change < 0) {
            throw new ProtocolException("a change lies outside its chunk");
        }
        voxels[voxelIndex(change)] = (char) change;
    }
}
