package dev.loam.server.terrain;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The columns made most recently, for any thread, without locks. Threads that race may make a column twice or drop
 * one early; that costs time and nothing else, because a column is a pure function of its place.
 */
final class ColumnCache {
    private static final int SETS = 4096;
    private static final int WAYS = 4;

    private final Landscape landscape;
    private final Flora flora;

    /** Each set has its newest column first. */
    private final AtomicReferenceArray<Column> slots = new AtomicReferenceArray<>(SETS * WAYS);

    ColumnCache(Landscape landscape, Flora flora) {
        this.landscape = landscape;
        this.flora = flora;
    }

    Column get(long chunkX, long chunkZ) {
        int first = ((int) Hash.of(0, chunkX, chunkZ) & (SETS - 1)) * WAYS;
        for (int slot = first; slot < first + WAYS; slot++) {
            Column column = slots.getAcquire(slot);
            if (column != null && column.chunkX == chunkX && column.chunkZ == chunkZ) {
                return column;
            }
        }
        Column made = new Column(chunkX, chunkZ, landscape, flora);
        for (int slot = first + WAYS - 1; slot > first; slot--) {
            slots.setRelease(slot, slots.getAcquire(slot - 1));
        }
        slots.setRelease(first, made);
        return made;
    }
}
