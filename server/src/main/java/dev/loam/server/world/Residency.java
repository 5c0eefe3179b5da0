package dev.loam.server.world;

import static dev.loam.server.world.ChunkState.ABSENT;
import static dev.loam.server.world.ChunkState.CACHED;
import static dev.loam.server.world.ChunkState.LOADING;
import static dev.loam.server.world.ChunkState.QUEUED;
import static dev.loam.server.world.ChunkState.RESIDENT;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The union of everything that holds chunks: players, tickets, waiting edits and unsaved changes all feed one count
 * for each chunk. Chunks that nothing holds stay cached, and unload oldest first.
 */
final class Residency {
    private static final int PAGE_BYTES = 768;

    final WorldMetrics.Loads meters;

    private final WorldContext context;
    private final Map<PagePos, Page> pages = new HashMap<>();
    private final Set<Page> cachedOldestFirst = new LinkedHashSet<>();
    private Tenant tenant = new Tenant() {};
    private long queuedChunks;
    private long residentChunks;
    private long residentBytes;
    private long cachedBytes;

    Residency(WorldContext context, WorldMetrics.Loads meters) {
        this.meters = meters;
        this.context = context;
    }

    void listen(Tenant listener) {
        tenant = listener;
    }

    @Nullable
    Page page(PagePos pos) {
        return pages.get(pos);
    }

    @Nullable
    PublishedChunk published(ChunkPos chunk) {
        Page page = pages.get(chunk.page());
        return page == null ? null : page.chunk(chunk.slot());
    }

    /** Takes hold of what a view has gained, and then lets go of what it has lost. */
    Holding move(Holding from, View to) {
        View old = from.view();
        @Nullable Page[] held = new Page[to.cells()];
        for (int cell = 0; cell < to.cells(); cell++) {
            if (to.held(cell) != 0) {
                PagePos pos = to.pageAt(cell);
                held[cell] = hold(pos, to.held(cell) & ~old.held(old.cellOf(pos)));
            }
        }
        for (int cell = 0; cell < old.cells(); cell++) {
            if (old.held(cell) != 0) {
                Page page = from.page(cell);
                release(page, old.held(cell) & ~to.held(to.cellOf(page.pos())));
            }
        }
        return new Holding(to, held);
    }

    Page hold(PagePos pos, long slots) {
        Page page = pin(pos, slots);
        tenant.held(pos, slots & page.published());
        return page;
    }

    /** Holds chunks for the server's own sake, which is no reason for a game to hear of them. */
    Page pin(PagePos pos, long slots) {
        Page page = pages.computeIfAbsent(pos, Page::new);
        page.addHolder(slots);
        long absent = slots & page.slots(ABSENT);
        page.transition(absent, ABSENT, QUEUED);
        queuedChunks += Long.bitCount(absent);
        long cached = slots & page.slots(CACHED);
        if (cached != 0) {
            meters.cacheHits().increment(Long.bitCount(cached));
            leaveCache(page, cached, RESIDENT);
        }
        return page;
    }

    void release(Page page, long slots) {
        long freed = page.removeHolder(slots);
        if (freed != 0) {
            long cancelled = freed & page.slots(QUEUED);
            page.transition(cancelled, QUEUED, ABSENT);
            queuedChunks -= Long.bitCount(cancelled);
            enterCache(page, freed & page.slots(RESIDENT), RESIDENT);
            dropIfEmpty(page);
        }
    }

    void startLoading(Page page, int slot) {
        page.transition(1L << slot, QUEUED, LOADING);
        queuedChunks--;
    }

    void finishLoading(Page page, int slot, PublishedChunk chunk) {
        page.publish(slot, chunk);
        residentChunks++;
        residentBytes += chunk.memoryBytes();
        if (page.holders(slot) > 0) {
            page.transition(1L << slot, LOADING, RESIDENT);
        } else {
            enterCache(page, 1L << slot, LOADING);
        }
        tenant.loaded(page.pos().chunk(slot), chunk);
    }

    /** Gives up a load that failed and that nothing waits for. */
    void abandonLoading(Page page, int slot) {
        page.transition(1L << slot, LOADING, ABSENT);
        dropIfEmpty(page);
    }

    /** Replaces what is published of a chunk that is held. */
    void republish(Page page, int slot, PublishedChunk chunk) {
        residentBytes += chunk.memoryBytes() - page.memoryBytes(1L << slot);
        page.publish(slot, chunk);
    }

    /** Unloads, within the tick's budget, what has been cached too long or does not fit. */
    void unload(long maxBytes) {
        long maxAgeNanos = context.config().loading().cacheTime().toNanos();
        int budget = context.config().loading().unloadsPerTick();
        while (budget > 0 && !cachedOldestFirst.isEmpty()) {
            Page page = cachedOldestFirst.iterator().next();
            if (cachedBytes <= maxBytes && context.nowNanos() - page.cachedAtNanos < maxAgeNanos) {
                return;
            }
            long slots = page.slots(CACHED);
            while (Long.bitCount(slots) > budget) {
                slots &= slots - 1;
            }
            tenant.unloading(page.pos(), slots);
            unload(page, slots & page.slots(CACHED));
            budget -= Long.bitCount(slots);
        }
    }

    long queuedChunks() {
        return queuedChunks;
    }

    /** Cached ones included. */
    long residentChunks() {
        return residentChunks;
    }

    long residentBytes() {
        return residentBytes;
    }

    long cachedBytes() {
        return cachedBytes;
    }

    /** All but the cache. The chunks of a held page may be few, and so not pay their share of it. */
    long neededBytes() {
        return residentBytes - cachedBytes + (long) (pages.size() - cachedOldestFirst.size()) * PAGE_BYTES;
    }

    private void unload(Page page, long slots) {
        residentBytes -= leaveCache(page, slots, ABSENT);
        residentChunks -= Long.bitCount(slots);
        meters.unloads().increment(Long.bitCount(slots));
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            page.publish(Long.numberOfTrailingZeros(rest), null);
        }
        tenant.unloaded(page.pos(), slots);
        dropIfEmpty(page);
    }

    private void enterCache(Page page, long slots, ChunkState from) {
        if (slots != 0) {
            page.transition(slots, from, CACHED);
            page.cachedAtNanos = context.nowNanos();
            cachedBytes += page.memoryBytes(slots);
            cachedOldestFirst.remove(page);
            cachedOldestFirst.add(page);
        }
    }

    private long leaveCache(Page page, long slots, ChunkState to) {
        page.transition(slots, CACHED, to);
        if (page.slots(CACHED) == 0) {
            cachedOldestFirst.remove(page);
        }
        long bytes = page.memoryBytes(slots);
        cachedBytes -= bytes;
        return bytes;
    }

    private void dropIfEmpty(Page page) {
        if (page.slots(ABSENT) == -1L) {
            pages.remove(page.pos());
        }
    }
}
