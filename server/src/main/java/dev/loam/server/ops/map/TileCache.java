package dev.loam.server.ops.map;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The tiles painted most recently, up to a size. Thread-safe. */
final class TileCache {
    /** A key cannot tell of an edit whose chunk has since left memory, so no tile is trusted for long. */
    static final long MAX_AGE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final int ENTRY_BYTES = 200;

    private final long maxBytes;
    private final Map<Key, Entry> oldestFirst = new LinkedHashMap<>();
    private long bytes;

    /** With {@link Survey#revisions}, so that an edit makes a new key. */
    record Key(String world, Tile tile, long revisions) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entry(byte[] picture, long paintedAtNanos) {}

    TileCache(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized byte @Nullable [] get(Key key, long nowNanos) {
        evict(nowNanos);
        Entry entry = oldestFirst.get(key);
        return entry == null ? null : entry.picture;
    }

    synchronized void put(Key key, byte[] picture, long nowNanos) {
        if (oldestFirst.putIfAbsent(key, new Entry(picture, nowNanos)) == null) {
            bytes += ENTRY_BYTES + picture.length;
        }
        evict(nowNanos);
    }

    private void evict(long nowNanos) {
        for (Iterator<Entry> entries = oldestFirst.values().iterator(); entries.hasNext(); ) {
            Entry oldest = entries.next();
            if (bytes <= maxBytes && nowNanos - oldest.paintedAtNanos < MAX_AGE_NANOS) {
                return;
            }
            bytes -= ENTRY_BYTES + oldest.picture.length;
            entries.remove();
        }
    }
}
