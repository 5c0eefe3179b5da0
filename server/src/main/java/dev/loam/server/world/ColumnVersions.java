package dev.loam.server.world;

import dev.loam.protocol.ColumnPos;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A number for each column that rises whenever one of its blocks changes, whether or not it stays in memory. The
 * world's thread writes, and any thread may read.
 */
final class ColumnVersions {
    /** Past this it forgets them all, and so every column's version rises. */
    static final int MAX_COLUMNS = 8192;

    private final Map<ColumnPos, Long> changed = new ConcurrentHashMap<>();
    private long latest;
    private volatile long ofTheRest;

    /** Counting from the clock, it does not repeat the versions of an earlier run. */
    ColumnVersions(long nowNanos) {
        latest = nowNanos;
        ofTheRest = nowNanos;
    }

    /** For after the change is published. */
    void raise(ColumnPos column) {
        changed.put(column, ++latest);
        if (changed.size() > MAX_COLUMNS) {
            ofTheRest = latest;
            changed.clear();
        }
    }

    long of(ColumnPos column) {
        Long version = changed.get(column);
        return version != null ? version : ofTheRest;
    }
}
