package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.server.storage.ChunkSource;
import java.util.Collection;
import java.util.concurrent.TimeUnit;

/** The parts that get chunks into memory and out again, and the ways of asking them for some. */
record Chunks(
        HeightRange heights,
        Geometry geometry,
        Residency residency,
        Loader loader,
        LoadScheduler scheduler,
        Waiting waiting,
        DirtyChunks dirty) {
    private static final long URGENT_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(10);

    static Chunks create(
            WorldContext context, HeightRange heights, Geometry geometry, ChunkSource source, Commits commits) {
        Residency residency = new Residency(context, context.metrics().chunks);
        Loader loader = new Loader(context, residency, source::load);
        LoadScheduler scheduler = new LoadScheduler(context, loader);
        Waiting waiting = new Waiting(context, scheduler);
        return new Chunks(
                heights, geometry, residency, loader, scheduler, waiting, new DirtyChunks(context, residency, commits));
    }

    /** Loads chunks ahead of all others, and runs the work after the author's earlier work. */
    void whenLoaded(Object author, Collection<ChunkPos> chunks, Waiting.Work work) {
        Claim claim = Claim.onChunks(residency, chunks);
        scheduler.requestUrgently(claim);
        waiting.add(author, claim, URGENT_TIMEOUT_NANOS, work);
    }

    /** Holds whole columns, and loads them in the background. */
    Claim claimColumns(Collection<ColumnPos> columns) {
        Claim claim = Claim.onColumns(residency, columns, heights);
        scheduler.requestInBackground(claim);
        return claim;
    }
}
