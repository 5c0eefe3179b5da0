package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.storage.Snapshot;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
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
    /** The journal may take an eighth of the world's memory, since recovery reads all of it, within these bounds. */
    private static final long MIN_JOURNAL_BYTES = 32 << 20;

    private static final long MAX_JOURNAL_BYTES = 128 << 20;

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
    private final Long2ObjectMap<Unsaved> unsavedByEntry = new Long2ObjectOpenHashMap<>();

    /** Past this, edits are refused. The game pauses at three quarters, and past half no snapshot waits. */
    private long journalBytes;

    private record Encoding(DirtyChunk chunk, DirtyChunk.Draft draft, Snapshot snapshot, PublishedChunk.Encoded base) {}

    /** A journal entry stays, whole, while any of its chunks lacks a snapshot. */
    private static final class Unsaved {
        int chunks;
        long bytes;
    }

    DirtyChunks(WorldContext context, Residency residency, Commits commits) {
        this.context = context;
        this.residency = residency;
        this.commits = commits;
    }

    private long journalLimitBytes() {
        return Math.max(
                MIN_JOURNAL_BYTES,
                Math.min(MAX_JOURNAL_BYTES, context.surroundings().memoryBytes() / 8));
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
        return journalBytes > journalLimitBytes();
    }

    boolean hasRoomForGame() {
        return journalBytes < journalLimitBytes() / 4 * 3;
    }

    /** The chunk must be loaded and available. */
    DirtyChunk makeDirty(ChunkPos pos) {
        return chunks.computeIfAbsent(pos, key -> {
            Page page = residency.pin(pos.page(), 1L << pos.slot());
            return new DirtyChunk(
                    pos, page, PublishedChunk.encoded(pos, Objects.requireNonNull(page.chunk(pos.slot()))));
        });
    }

    /** Notes that changes to the chunk are now in a journal entry. */
    void journaled(DirtyChunk chunk, long sequence, long bytes) {
        Unsaved unsaved = unsavedByEntry.computeIfAbsent(sequence, key -> new Unsaved());
        unsaved.chunks++;
        unsaved.bytes += bytes;
        journalBytes += bytes;
        schedule(chunk);
    }

    /** Starts the snapshots that are due. A stopping world has them all due, and no budget. */
    void startSnapshots(boolean stopping) {
        boolean hurry = stopping || journalBytes > journalLimitBytes() / 2;
        int room = MAX_SNAPSHOTS_IN_FLIGHT - saving.size();
        int budget = stopping ? room : Math.min(room, context.config().saving().snapshotsPerTick());
        Map<DirtyChunk, DirtyChunk.Draft> job = new LinkedHashMap<>();
        for (; budget > 0 && !dueNanos.isEmpty(); budget--) {
            DirtyChunk chunk = dueNanos.firstKey();
            if (!hurry && dueNanos.getLong(chunk) - context.nowNanos() > 0) {
                break;
            }
            dueNanos.removeFirstLong();
            saving.add(chunk);
            job.put(chunk, chunk.draft());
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

    private void submit(Map<DirtyChunk, DirtyChunk.Draft> job) {
        context.onWorker(() -> encode(job), encodings -> encodings.forEach(this::save));
    }

    /** Runs on a worker, and reads only what is immutable. */
    private static List<Encoding> encode(Map<DirtyChunk, DirtyChunk.Draft> job) {
        List<Encoding> encodings = new ArrayList<>();
        job.forEach((chunk, draft) -> {
            Snapshot snapshot = draft.snapshot();
            encodings.add(new Encoding(chunk, draft, snapshot, PublishedChunk.Encoded.of(snapshot)));
        });
        return encodings;
    }

    private void save(Encoding encoding) {
        commits.open().save(encoding.snapshot);
        encoding.draft.sequences().forEach((long sequence) -> {
            if (--unsavedByEntry.get(sequence).chunks == 0) {
                journalBytes -= unsavedByEntry.remove(sequence).bytes;
                commits.open().retire(sequence);
            }
        });
        commits.whenDurable(() -> saved(encoding.chunk, encoding.draft, encoding.base));
    }

    private void saved(DirtyChunk chunk, DirtyChunk.Draft draft, PublishedChunk.Encoded base) {
        long slot = 1L << chunk.pos.slot();
        saving.remove(chunk);
        chunk.saved(draft, base);
        chunk.page.stored |= slot;
        residency.republish(chunk.page, chunk.pos.slot(), chunk.published());
        context.metrics().snapshots.increment();
        if (chunk.isClean()) {
            chunks.remove(chunk.pos);
            residency.release(chunk.page, slot);
        } else if (chunk.hasJournaledChanges()) {
            schedule(chunk);
        }
    }
}
