package dev.loam.protocol;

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
    public String toString() {
        return "column " + x + "," + z + Addresses.onFace(face);
    }
}
