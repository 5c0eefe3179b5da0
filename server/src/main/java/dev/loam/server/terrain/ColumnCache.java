package dev.loam.server.terrain;

import dev.loam.protocol.ChunkPos;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;

/**
 * The columns made most recently, for any thread, without locks. Threads that race may make a column twice or drop
 * one early; that costs time and nothing else, because a column is a pure function of its place.
 */
final class ColumnCache<T> {
    private static final int WAYS = 4;

    private final int sets;
    private final Function<ChunkPos, T> maker;

    /** Each set has its newest column first. */
    private final AtomicReferenceArray<Entry<T>> slots;

    private record Entry<T>(int face, int level, long x, long z, T column) {}

    /** The capacity is a power of two. The maker gets any one chunk or tile of the column. */
    ColumnCache(int capacity, Function<ChunkPos, T> maker) {
        this.maker = maker;
        sets = capacity / WAYS;
        slots = new AtomicReferenceArray<>(capacity);
    }

    /** The column that a chunk or a tile is in. */
    T get(ChunkPos at) {
        int first = ((int) Hash.of(at.face(), at.x(), at.level(), at.z()) & (sets - 1)) * WAYS;
        for (int slot = first; slot < first + WAYS; slot++) {
            Entry<T> entry = slots.getAcquire(slot);
            if (entry != null
                    && entry.x == at.x()
                    && entry.z == at.z()
                    && entry.level == at.level()
                    && entry.face == at.face()) {
                return entry.column;
            }
        }
        T made = maker.apply(at);
        for (int slot = first + WAYS - 1; slot > first; slot--) {
            slots.setRelease(slot, slots.getAcquire(slot - 1));
        }
        slots.setRelease(first, new Entry<>(at.face(), at.level(), at.x(), at.z(), made));
        return made;
    }
}
