package dev.loam.protocol;

import org.jspecify.annotations.Nullable;

/** The address of a column: all the chunks at one x and z. */
public record ColumnPos(int face, long x, long z) {
    /** A column of a flat world. */
    public ColumnPos(long x, long z) {
        this(0, x, z);
    }

    public ChunkPos chunk(long chunkY) {
        return new ChunkPos(face, x, chunkY, z);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnPos that && x == that.x && z == that.z && face == that.face;
    }

    @Override
    public int hashCode() {
        return Addresses.hash(face, x, 0, z);
    }

    @Override
    public String toString() {
        return "column " + x + "," + z + Addresses.onFace(face);
    }
}
