package dev.loam.server.stream;

import dev.loam.server.world.Page;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One loop's bundles of the pages that it sends again and again, as round a spawn. A page gets one only once it has been
 * sent twice over since it last changed, so terrain that is busy, or that few see, costs no copy.
 */
final class Bundles {
    private static final long MAX_BYTES = 16 << 20;

    /** What it costs to remember a page, which this may keep in memory after the world has let go of it. */
    private static final int ENTRY_BYTES = 1536;

    /** Larger pages have long frames, which are quick to send as they are. */
    private static final int MAX_PAGE_BYTES = 256 << 10;

    private static final int IDLE_SECONDS = 10;

    private final long maxBytes;
    private final Map<Page, Entry> leastUsedFirst = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;
    private long second;

    private static final class Entry {
        int version;
        int chunksSent;
        long usedInSecond;

        @Nullable
        Bundle bundle;

        int bytes() {
            return ENTRY_BYTES + (bundle == null ? 0 : bundle.bytes());
        }
    }

    Bundles(long allowedBytes) {
        maxBytes = Math.min(MAX_BYTES, allowedBytes);
    }

    /** Notes that these slots are about to be sent, and returns the page's bundle if it has earned one. */
    @Nullable
    Bundle toSend(Page page, long slots) {
        long encoded = page.encoded();
        if ((slots & encoded) == 0) {
            return null;
        }
        Entry entry = leastUsedFirst.get(page);
        if (entry == null) {
            entry = new Entry();
            leastUsedFirst.put(page, entry);
        } else {
            bytes -= entry.bytes();
        }
        // Read before the chunks, so that a change in between makes the bundle stale.
        int version = page.version();
        if (entry.version != version) {
            entry.version = version;
            entry.chunksSent = 0;
            entry.bundle = null;
        }
        if (entry.bundle == null && entry.chunksSent >= 2 * Long.bitCount(encoded)) {
            entry.chunksSent = 0;
            entry.bundle = page.memoryBytes(encoded) <= MAX_PAGE_BYTES ? new Bundle(page) : null;
        }
        entry.chunksSent += Long.bitCount(slots & encoded);
        entry.usedInSecond = second;
        bytes += entry.bytes();
        if (bytes > maxBytes) {
            trim();
        }
        return entry.bundle;
    }

    /** To be called about once a second. */
    void age() {
        second++;
        trim();
    }

    private void trim() {
        for (var entries = leastUsedFirst.values().iterator(); entries.hasNext(); entries.remove()) {
            Entry oldest = entries.next();
            if (bytes <= maxBytes && second - oldest.usedInSecond < IDLE_SECONDS) {
                return;
            }
            bytes -= oldest.bytes();
        }
    }
}
