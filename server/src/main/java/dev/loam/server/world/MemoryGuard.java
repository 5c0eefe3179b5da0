package dev.loam.server.world;

import dev.loam.protocol.Protocol;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the world within its share of the heap. The cache gives way first, and then far terrain, a level at a time.
 * Then views shrink and logins are refused, and if that is not quick enough, loading waits. Each grows back once the
 * larger size would fit.
 */
final class MemoryGuard {
    private static final Logger LOG = LoggerFactory.getLogger(MemoryGuard.class);

    /** A connection, its view and its share of the buffers. */
    private static final int PLAYER_BYTES = 32 << 10;

    /** The tiles of one player's ring, if nobody shares them. */
    private static final int RING_BYTES = 512 << 10;

    private static final int DIRTY_CHUNK_BYTES = 512;
    private static final int MIN_RADIUS_CHUNKS = 2;
    private static final double SHRINK_AT = 0.9;
    private static final double GROW_TO = 0.75;
    private static final long SHRINK_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LEVEL_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long GROW_GAP_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final WorldContext context;
    private final Chunks chunks;
    private final FarTerrain far;
    private final ExpandedChunks expanded;
    private final Views views;
    private final Players players;
    private final LongSupplier gameBytes;

    private long resizedAtNanos;

    MemoryGuard(
            WorldContext context,
            Chunks chunks,
            FarTerrain far,
            ExpandedChunks expanded,
            Views views,
            Players players,
            LongSupplier gameBytes) {
        this.gameBytes = gameBytes;
        this.context = context;
        this.chunks = chunks;
        this.far = far;
        this.expanded = expanded;
        this.views = views;
        this.players = players;

        resizedAtNanos = context.nowNanos() - GROW_GAP_NANOS;
    }

    /** All but the cache. */
    long neededBytes() {
        return chunks.residency().neededBytes()
                + far.neededBytes()
                + (long) chunks.dirty().count() * DIRTY_CHUNK_BYTES
                + expanded.memoryBytes()
                + gameBytes.getAsLong()
                + (long) players.all().size() * PLAYER_BYTES;
    }

    long roomForCacheBytes() {
        return Math.max(0, (long) (SHRINK_AT * budgetBytes()) - neededBytes());
    }

    boolean isShort() {
        return isShrunk() || neededBytes() > SHRINK_AT * budgetBytes();
    }

    boolean isExhausted() {
        return neededBytes() + chunks.residency().cachedBytes() + far.residency.cachedBytes() > budgetBytes();
    }

    void tick() {
        long waitedNanos = context.nowNanos() - resizedAtNanos;
        int radius = views.maxRadius();
        if (neededBytes() > SHRINK_AT * budgetBytes()) {
            if (far.rings() > 0) {
                if (waitedNanos >= LEVEL_GAP_NANOS) {
                    LOG.warn("Memory is short, so far terrain shrinks to {} levels", far.maxLevel() - 1);
                    capLevel(far.maxLevel() - 1);
                }
            } else if (radius > MIN_RADIUS_CHUNKS && waitedNanos >= SHRINK_GAP_NANOS) {
                LOG.warn("Memory is short, so views shrink to {} chunks and logins are refused", radius - 1);
                resize(radius - 1);
            }
        } else if (isShrunk() && waitedNanos >= GROW_GAP_NANOS && fits(radius + 1, radius)) {
            LOG.info("Views grow to {} chunks", radius + 1);
            resize(radius + 1 < views.configuredRadius() ? radius + 1 : Integer.MAX_VALUE);
        } else if (far.maxLevel() < Protocol.MAX_LEVEL && !isShrunk() && waitedNanos >= GROW_GAP_NANOS && fitsLevel()) {
            LOG.info("Far terrain grows to {} levels", far.maxLevel() + 1);
            capLevel(far.maxLevel() + 1);
        }
    }

    private long budgetBytes() {
        return context.surroundings().memoryBytes();
    }

    private boolean isShrunk() {
        return views.maxRadius() < views.configuredRadius();
    }

    /** Only the chunks of views grow with the radius, and at worst no two views overlap. */
    private boolean fits(int largerRadius, int radius) {
        double growth = Math.pow((double) largerRadius / radius, 3) - 1;
        double viewBytes = players.all().size() * 4.2 * Math.pow(radius, 3) * Tickets.BYTES_PER_CHUNK;
        return neededBytes() + growth * Math.min((double) neededBytes(), viewBytes) < GROW_TO * budgetBytes();
    }

    /** Players who share their chunks share their tiles too, and a level of those takes less. */
    private boolean fitsLevel() {
        long wanted = players.all().stream()
                .filter(player -> player.client.horizon() != 0)
                .count();
        long tileBytes =
                Math.min(wanted * RING_BYTES, RING_BYTES + chunks.residency().neededBytes());
        return neededBytes() + tileBytes + wanted * FarTerrain.VIEW_BYTES < GROW_TO * budgetBytes();
    }

    private void capLevel(int level) {
        resizedAtNanos = context.nowNanos();
        far.capLevel(level);
        players.resizeViews();
    }

    private void resize(int radiusChunks) {
        resizedAtNanos = context.nowNanos();
        views.capRadius(radiusChunks);
        players.resizeViews();
    }
}
