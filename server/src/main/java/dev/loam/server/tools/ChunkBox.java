package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;

/** The chunks between two corners, both included. Throws {@link IllegalArgumentException} if no file can hold them. */
public record ChunkBox(ChunkPos low, ChunkPos high) {
    private static final long MAX_CHUNKS = 1L << 32;

    /** Takes any two opposite corners. */
    public ChunkBox {
        ChunkPos a = low;
        ChunkPos b = high;
        low = new ChunkPos(Math.min(a.x(), b.x()), Math.min(a.y(), b.y()), Math.min(a.z(), b.z()));
        high = new ChunkPos(Math.max(a.x(), b.x()), Math.max(a.y(), b.y()), Math.max(a.z(), b.z()));
        if (Math.min(low.x(), Math.min(low.y(), low.z())) < Integer.MIN_VALUE
                || Math.max(high.x(), Math.max(high.y(), high.z())) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a terrain file's chunk coordinates must fit in 32 bits");
        }
        if ((high.x() - low.x() + 1.0) * (high.y() - low.y() + 1.0) * (high.z() - low.z() + 1.0)
                > (double) MAX_CHUNKS) {
            throw new IllegalArgumentException("a terrain file holds at most " + MAX_CHUNKS + " chunks");
        }
    }

    long count() {
        return (high.x() - low.x() + 1) * height() * depth();
    }

    /** Column by column, because a generator reuses its work within one. */
    ChunkPos chunk(long index) {
        long column = index / height();
        return low.plus(column / depth(), index % height(), column % depth());
    }

    ChunkPos nearestToOrigin() {
        return new ChunkPos(
                Math.max(low.x(), Math.min(0, high.x())), low.y(), Math.max(low.z(), Math.min(0, high.z())));
    }

    long height() {
        return high.y() - low.y() + 1;
    }

    private long depth() {
        return high.z() - low.z() + 1;
    }
}
