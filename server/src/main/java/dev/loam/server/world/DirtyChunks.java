package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.server.storage.Snapshot;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2LongLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds each changed chunk in memory until a snapshot of it is on disk, and writes those snapshots behind, under a
 * budget. A snapshot is made of published state alone, so it always follows the commits that it contains. The commit
 * that carries it deletes the journal entries that nothing needs any more.
 */
final class DirtyChunks {
    /** Past this, edits are refused. Past half of it, snapshots do not wait for their delay. */
    private static final long MAX_JOURNAL_BYTES = 32 << 20;

    /** A tail this long costs each joiner more than encoding the chunk anew would. */
    private static final int LONG_TAIL_CHANGES = 4096;

    private static final int MAX_SNAPSHOTS_IN_FLIGHT = 2048;
    private static final int SNAPSHOTS_PER_JOB = 32;

    private final WorldContext context;
    private final Residency residency;
    private final Commits commits;
    private final Map<ChunkPos, DirtyChunk> chunks = new HashMap<>();

    /** Chunks with journaled changes and no snapshot on its way, by when one is due, soonest first. */
    private final Object2LongLinkedOpenHashMap<DirtyChunk> dueNanos = new Object2LongLinkedOpenHashMap<>();

    private final Set<DirtyChunk> saving = new HashSet<>();
    private final Long2IntOpenHashMap unsavedDeltasByEntry = new Long2IntOpenHashMap();
    private long journalBytes;

    private record Encoding(DirtyChunk chunk, Snapshot snapshot, PublishedChunk.Encoded base) {}

    DirtyChunks(WorldContext context, Residency residency, Commits commits) {
        this.context = context;
        this.residency = residency;
        this.commits = commits;
    }

    @Nullable
    DirtyChunk get(ChunkPos pos) {
        return chunks.get(pos);
    }

    int count() {
        return chunks.size();
    }

    long journalBytes() {
        return journalBytes;
    }

    boolean isJournalFull() {
        return journalBytes > MAX_JOURNAL_BYTES;
    }

    /** The chunk must be loaded and available. */
    DirtyChunk makeDirty(ChunkPos pos) {
        return chunks.computeIfAbsent(pos, key -> {
            Page page = residency.hold(pos.page(), 1L << pos.slot());
            return new DirtyChunk(
                    pos, page, PublishedChunk.encoded(pos, Objects.requireNonNull(page.chunk(pos.slot()))));
        });
    }

    /** Notes that a delta to the chunk is now in a journal entry. */
    void journaled(DirtyChunk chunk, DirtyChunk.Journaled entry) {
        unsavedDeltasByEntry.addTo(entry.sequence(), 1);
        journalBytes += PublishedChunk.Encoded.memoryBytes(entry.delta());
        schedule(chunk);
    }

    /** Starts the snapshots that are due. A stopping world has them all due, and no budget. */
    void startSnapshots(boolean stopping) {
        boolean hurry = stopping || journalBytes > MAX_JOURNAL_BYTES / 2;
        int room = MAX_SNAPSHOTS_IN_FLIGHT - saving.size();
        int budget = stopping ? room : Math.min(room, context.config().saving().snapshotsPerTick());
        Map<DirtyChunk, PublishedChunk.Encoded> job = new LinkedHashMap<>();
        for (; budget > 0 && !dueNanos.isEmpty(); budget--) {
            DirtyChunk chunk = dueNanos.firstKey();
            if (!hurry && dueNanos.getLong(chunk) - context.nowNanos() > 0) {
                break;
            }
            dueNanos.removeFirstLong();
            saving.add(chunk);
            job.put(chunk, chunk.published());
            if (job.size() == SNAPSHOTS_PER_JOB) {
                submit(job);
                job = new LinkedHashMap<>();
            }
        }
        if (!job.isEmpty()) {
            submit(job);
        }
    }

    private void schedule(DirtyChunk chunk) {
        if (saving.contains(chunk)) {
            return;
        }
        if (chunk.changesInTail() > LONG_TAIL_CHANGES) {
            dueNanos.putAndMoveToFirst(chunk, context.nowNanos());
        } else {
            dueNanos.putIfAbsent(
                    chunk,
                    context.nowNanos()
                            + context.config().saving().snapshotDelay().toNanos());
        }
    }

    private void submit(Map<DirtyChunk, PublishedChunk.Encoded> job) {
        context.onWorker(() -> encode(job), encodings -> encodings.forEach(this::save));
    }

    /** Runs on a worker, and reads only what is immutable. */
    private static List<Encoding> encode(Map<DirtyChunk, PublishedChunk.Encoded> job) {
        List<Encoding> encodings = new ArrayList<>();
        job.forEach((chunk, published) -> {
            Snapshot snapshot = new Snapshot(chunk.pos, published.revision(), VoxelCodec.encode(published.expand()));
            encodings.add(new Encoding(chunk, snapshot, PublishedChunk.Encoded.of(snapshot)));
        });
        return encodings;
    }

    private void save(Encoding encoding) {
        commits.open().save(encoding.snapshot);
        for (DirtyChunk.Journaled entry : encoding.chunk.journaledUpTo(encoding.snapshot.revision())) {
            journalBytes -= PublishedChunk.Encoded.memoryBytes(entry.delta());
            if (unsavedDeltasByEntry.addTo(entry.sequence(), -1) == 1) {
                unsavedDeltasByEntry.remove(entry.sequence());
                commits.open().retire(entry.sequence());
            }
        }
        commits.whenDurable(() -> saved(encoding.chunk, encoding.base));
    }

    private void saved(DirtyChunk chunk, PublishedChunk.Encoded base) {
        long slot = 1L << chunk.pos.slot();
        saving.remove(chunk);
        chunk.saved(base);
        chunk.page.stored |= slot;
        residency.republish(chunk.page, chunk.pos.slot(), chunk.published());
        context.metrics().snapshots.increment();
        if (chunk.changesSinceSave() == 0) {
            chunks.remove(chunk.pos);
            residency.release(chunk.page, slot);
        } else if (chunk.changesInTail() > 0) {
            schedule(chunk);
        }
    }
}
