package dev.loam.sim;

import dev.loam.client.LocalWorld;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.sim.report.Tally;
import dev.loam.sim.report.Tally.Count;
import java.util.function.Consumer;

/** Holds the server to its word about one bot's view. Owned by that bot's event loop. */
final class ViewCheck {
    private static final int NEAR_CHUNKS = ChunkPos.chunksSpanning(128);

    final HorizonCheck horizon;

    private final LocalWorld world;
    private final Consumer<String> mismatch;
    private final Trail trail;

    private ViewDistance distance;
    private ChunkPos newest;

    /** Nothing near the newest chunk was missing when that was last counted, and nothing has been unloaded since. */
    private boolean nearIsHeld;

    private boolean confirmed;
    private boolean whole;

    ViewCheck(LocalWorld world, ViewDistance distance, ChunkPos start, Consumer<String> mismatch) {
        this.world = world;
        this.distance = distance;
        this.mismatch = mismatch;
        newest = start;
        trail = new Trail(start);
        horizon = new HorizonCheck(world, distance.getRingsList(), start, mismatch);
    }

    /** Whether the server has called the view, and any horizon, whole at the bot's newest chunk. */
    boolean isWhole() {
        return whole && horizon.isWhole();
    }

    void movedTo(ChunkPos center) {
        if (!center.equals(newest)) {
            newest = center;
            nearIsHeld = false;
            horizon.movedTo(center);
            trail.add(center);
            // After a step out and back that the server never saw, it has nothing new to say.
            whole = confirmed && center.equals(trail.oldest()) && world.missing(center, distance.getLoadRadius()) == 0;
        }
    }

    void resized(ViewDistance changed) {
        distance = changed;
        nearIsHeld = false;
        horizon.resized(changed.getRingsList());
    }

    void received(ChunkPos chunk) {
        if (!world.isInHeight(chunk)) {
            mismatch.accept(chunk + " was sent, which is outside the world's height");
        } else if (chunk.level() > 0) {
            horizon.received(chunk);
        } else if (!wasInRange(chunk)) {
            mismatch.accept(chunk + " was sent, which is outside the unload radius of " + newest);
        }
    }

    private boolean wasInRange(ChunkPos chunk) {
        int radius = distance.getUnloadRadius();
        return chunk.distanceSquared(newest) <= (long) radius * radius
                || trail.wasWithin(radius, chunk, world.geometry());
    }

    void unloaded(PagePos page, long slots) {
        nearIsHeld = false;
        horizon.unloaded(page, slots);
    }

    void completed(ChunkPos center, int radiusChunks) {
        if (radiusChunks != distance.getLoadRadius() || !trail.confirm(center)) {
            mismatch.accept("a view of radius " + radiusChunks + " at " + center
                    + " was called whole, but the bot has radius " + distance.getLoadRadius() + " at " + newest);
            return;
        }
        horizon.chunksCompleted();
        confirmed = true;
        whole = center.equals(newest);
        int missing = world.missing(center, radiusChunks);
        nearIsHeld = whole && missing == 0;
        if (missing > 0) {
            mismatch.accept("the view at " + center + " was called whole, but lacks " + missing + " chunks");
        }
    }

    void sampleMissing(Tally tally) {
        ChunkPos center = newest;
        int radius = Math.min(NEAR_CHUNKS, distance.getLoadRadius());
        int wanted = 0;
        for (int y = -radius; y <= radius; y++) {
            for (int z = -radius; z <= radius && world.isInHeight(center.plus(0, y, 0)); z++) {
                int rest = radius * radius - y * y - z * z;
                wanted += rest < 0 ? 0 : 2 * (int) Math.sqrt(rest) + 1;
            }
        }
        tally.add(Count.NEAR_CHUNKS_SAMPLED, wanted);
        int missing = nearIsHeld ? 0 : world.missing(center, radius);
        nearIsHeld = missing == 0;
        tally.add(Count.NEAR_CHUNKS_MISSING, missing);
    }
}
