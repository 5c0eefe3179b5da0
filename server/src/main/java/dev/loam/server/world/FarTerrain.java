package dev.loam.server.world;

import dev.loam.protocol.Protocol;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.TileSource;
import java.util.List;

/**
 * Gets tiles into memory and out again, with the parts that do so for chunks. They are instances of its own, so that
 * the game hears nothing of tiles and chunks never queue behind them.
 */
final class FarTerrain {
    /** A tile costs about what a chunk does, and a chunk may have to wait for a batch. */
    private static final int BATCH_TILES = 32;

    /** A ring's views, and what the player's stream keeps of it. */
    static final int VIEW_BYTES = 12 << 10;

    final Residency residency;
    final TileUpdates updates;

    private final WorldContext context;
    private final TileSource source;
    private final Loader chunkLoader;
    private final DirtyChunks dirty;
    private final Loader loader;
    private final LoadScheduler scheduler;
    private int maxLevel = Protocol.MAX_LEVEL;
    private int rings;
    private volatile Status status = new Status(0, 0, 0, 0, Protocol.MAX_LEVEL);

    /** The numbers as of the latest tick. Resident tiles include the cached. */
    record Status(long residentTiles, long residentBytes, long queuedTiles, int staleChunks, int maxLevel) {}

    FarTerrain(WorldContext context, Ground ground, Chunks chunks, Commits commits) {
        this.context = context;
        source = ground.chunks().tiles(ground.pinned());
        chunkLoader = chunks.loader();
        dirty = chunks.dirty();
        residency = new Residency(context, context.metrics().tiles);
        loader = new Loader(context, residency, source::load);
        scheduler = new LoadScheduler(context, loader);
        updates = new TileUpdates(context, ground, chunks.residency(), residency, commits);
        context.metrics().watchFar(() -> status);
    }

    /** The levels that there is memory for. */
    int maxLevel() {
        return maxLevel;
    }

    void capLevel(int level) {
        maxLevel = level;
    }

    /** How many rings all players have together. */
    int rings() {
        return rings;
    }

    /** The horizon is as the protocol has it: unsigned, and 0 for none. */
    Reach reach(View.Radii near, int horizon) {
        WorldConfig.Far far = context.config().far();
        int allowed = (int) Math.min(Integer.toUnsignedLong(horizon), far.maxHorizon());
        return Reach.of(near, allowed, far.levels().subList(0, maxLevel));
    }

    /** Moves a player's rings to fit their view of chunks, and returns what they hold. */
    List<Holding> follow(FarView view, View near, List<View.Radii> radii, Heading heading) {
        if (radii.isEmpty() && view.levels() == 0) {
            return List.of();
        }
        rings += radii.size() - view.levels();
        view.follow(near, radii, heading, residency);
        if (radii.isEmpty()) {
            scheduler.cancel(view);
        } else {
            scheduler.request(view);
        }
        return view.holdings();
    }

    void tick(boolean stopping, long cacheBytes) {
        residency.unload(cacheBytes);
        scheduler.renewBudgets();
        loader.retryFailed(batchTiles(), maxBatches());
        if (!stopping) {
            updates.tick(rings > 0 || dirty.count() == 0);
        }
        status = new Status(
                residency.residentChunks(),
                residency.residentBytes(),
                residency.queuedChunks(),
                updates.staleChunks(),
                maxLevel);
    }

    /** While chunks are loading, tiles get one batch a tick: enough that a busy world still has a horizon. */
    void startLoads(boolean tick) {
        if (chunkLoader.batchesInFlight() == 0) {
            scheduler.startLoads(false, batchTiles(), maxBatches());
        } else if (tick) {
            scheduler.startLoads(false, batchTiles(), 1);
        }
    }

    /** All but the cache. */
    long neededBytes() {
        return residency.neededBytes() + (long) rings * VIEW_BYTES + updates.memoryBytes();
    }

    /** A tile that is sampled costs up to 256 chunks. */
    private int batchTiles() {
        return source.isSampling() ? 1 : BATCH_TILES;
    }

    /** Sampling leaves a worker free, so that a chunk does not wait behind it. */
    private int maxBatches() {
        return source.isSampling() ? Math.max(1, context.workerCount() - 1) : Integer.MAX_VALUE;
    }
}
