package dev.loam.sim;

import dev.loam.client.LocalWorld;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.sim.report.Tally;
import dev.loam.sim.report.Tally.Count;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Holds the server to its word about one bot's view. Owned by that bot's event loop. */
final class ViewCheck {
    private static final int NEAR_CHUNKS = ChunkPos.chunksSpanning(128);
    private static final int MAX_TRAIL = 1024;

    private final LocalWorld world;
    private final Consumer<String> mismatch;
    /** The chunks where the server may think that the bot is: from the last that it confirmed to the newest. */
    private final Deque<ChunkPos> trail = new ArrayDeque<>();

    private ViewDistance distance;
    private boolean confirmed;
    private boolean whole;

    ViewCheck(LocalWorld world, ViewDistance distance, ChunkPos start, Consumer<String> mismatch) {
        this.world = world;
        this.distance = distance;
        this.mismatch = mismatch;
        trail.add(start);
    }

    /** Whether the server has called the view whole at the bot's newest chunk. */
    boolean isWhole() {
        return whole;
    }

    void movedTo(ChunkPos center) {
        if (!center.equals(trail.getLast())) {
            trail.addLast(center);
            if (trail.size() > MAX_TRAIL) {
                trail.removeFirst();
            }
            // After a step out and back that the server never saw, it has nothing new to say.
            whole = confirmed
                    && center.equals(trail.getFirst())
                    && world.missing(center, distance.getLoadRadius()) == 0;
        }
    }

    void resized(ViewDistance changed) {
        distance = changed;
    }

    void received(ChunkPos chunk) {
        if (!isInHeight(chunk.y())) {
            mismatch.accept(chunk + " was sent, which is outside the world's height");
            return;
        }
        long limit = (long) distance.getUnloadRadius() * distance.getUnloadRadius();
        for (ChunkPos center : trail) {
            if (world.geometry().distanceSquared(chunk, center) <= limit) {
                return;
            }
        }
        mismatch.accept(chunk + " was sent, which is outside the unload radius of " + trail.getLast());
    }

    void completed(ChunkPos center, int radiusChunks) {
        if (!trail.contains(center) || radiusChunks != distance.getLoadRadius()) {
            mismatch.accept(
                    "a view of radius " + radiusChunks + " at " + center + " was called whole, but the bot has radius "
                            + distance.getLoadRadius() + " at " + trail.getLast());
            return;
        }
        while (!trail.getFirst().equals(center)) {
            trail.removeFirst();
        }
        confirmed = true;
        whole = center.equals(trail.getLast());
        int missing = world.missing(center, radiusChunks);
        if (missing > 0) {
            mismatch.accept("the view at " + center + " was called whole, but lacks " + missing + " chunks");
        }
    }

    void sampleMissing(Tally tally) {
        ChunkPos center = trail.getLast();
        int radius = Math.min(NEAR_CHUNKS, distance.getLoadRadius());
        int wanted = 0;
        for (int y = -radius; y <= radius; y++) {
            for (int z = -radius; z <= radius && isInHeight(center.y() + y); z++) {
                int rest = radius * radius - y * y - z * z;
                wanted += rest < 0 ? 0 : 2 * (int) Math.sqrt(rest) + 1;
            }
        }
        tally.add(Count.NEAR_CHUNKS_SAMPLED, wanted);
        tally.add(Count.NEAR_CHUNKS_MISSING, world.missing(center, radius));
    }

    private boolean isInHeight(long chunkY) {
        return chunkY >= world.info().getMinY() >> ChunkPos.SHIFT
                && chunkY <= world.info().getMaxY() >> ChunkPos.SHIFT;
    }
}
