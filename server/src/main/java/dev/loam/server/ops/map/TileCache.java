package dev.loam.server.ops.map;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tiles painted most recently, up to a size. Thread-safe. */
final class TileCache {
    private static final int ENTRY_BYTES = 200;

    private final long maxBytes;
    private final Map<Key, byte[]> oldestFirst = new LinkedHashMap<>();
    private long bytes;

    /** An edit raises the version, and so makes a new key. */
    record Key(String world, Tile tile, long version) {}

    TileCache(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized byte @Nullable [] get(Key key) {
        return oldestFirst.get(key);
    }

    synchronized void put(Key key, byte[] picture) {
        if (oldestFirst.putIfAbsent(key, picture) == null) {
            bytes += ENTRY_BYTES + picture.length;
        }
        for (Iterator<byte[]> pictures = oldestFirst.values().iterator(); bytes > maxBytes; pictures.remove()) {
            bytes -= ENTRY_BYTES + pictures.next().length;
        }
    }
}
