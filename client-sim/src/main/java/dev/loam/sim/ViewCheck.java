package dev.loam.sim;

import dev.loam.client.LocalWorld;
import dev.loam.protocol.ChunkPos;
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
    private boolean confirmed;
    private boolean whole;

    ViewCheck(LocalWorld world, ViewDistance distance, ChunkPos start, Consumer<String> mismatch) {
        this.world = world;
        this.distance = distance;
        this.mismatch = mismatch;
        trail = new Trail(start);
        horizon = new HorizonCheck(world, distance.getRingsList(), start, mismatch);
    }

    /** Whether the server has called the view, and any horizon, whole at the bot's newest chunk. */
    boolean isWhole() {
        return whole && horizon.isWhole();
    }

    void movedTo(ChunkPos center) {
        horizon.movedTo(center);
        if (trail.add(center)) {
            // After a step out and back that the server never saw, it has nothing new to say.
            whole = confirmed && center.equals(trail.oldest()) && world.missing(center, distance.getLoadRadius()) == 0;
        }
    }

    void resized(ViewDistance changed) {
        distance = changed;
        horizon.resized(changed.getRingsList());
    }

    void received(ChunkPos chunk) {
        if (!world.isInHeight(chunk)) {
            mismatch.accept(chunk + " was sent, which is outside the world's height");
        } else if (chunk.level() > 0) {
            horizon.received(chunk);
        } else if (!trail.wasWithin(distance.getUnloadRadius(), chunk, world.geometry())) {
            mismatch.accept(chunk + " was sent, which is outside the unload radius of " + trail.newest());
        }
    }

    void completed(ChunkPos center, int radiusChunks) {
        if (radiusChunks != distance.getLoadRadius() || !trail.confirm(center)) {
            mismatch.accept(
                    "a view of radius " + radiusChunks + " at " + center + " was called whole, but the bot has radius "
                            + distance.getLoadRadius() + " at " + trail.newest());
            return;
        }
        horizon.chunksCompleted();
        confirmed = true;
        whole = center.equals(trail.newest());
        int missing = world.missing(center, radiusChunks);
        if (missing > 0) {
            mismatch.accept("the view at " + center + " was called whole, but lacks " + missing + " chunks");
        }
    }

    void sampleMissing(Tally tally) {
        ChunkPos center = trail.newest();
        int radius = Math.min(NEAR_CHUNKS, distance.getLoadRadius());
        int wanted = 0;
        for (int y = -radius; y <= radius; y++) {
            for (int z = -radius; z <= radius && world.isInHeight(center.plus(0, y, 0)); z++) {
                int rest = radius * radius - y * y - z * z;
                wanted += rest < 0 ? 0 : 2 * (int) Math.sqrt(rest) + 1;
            }
        }
        tally.add(Count.NEAR_CHUNKS_SAMPLED, wanted);
        tally.add(Count.NEAR_CHUNKS_MISSING, world.missing(center, radius));
    }
}
