package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Frames;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.ServerMessage;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;

/** Makes block changes durable: all that a commit holds become one journal entry, and are published after its sync. */
final class Journal {
    private final WorldContext context;
    private final Residency residency;
    private final Commits commits;
    private final DirtyChunks dirtyChunks;
    private List<DirtyChunk> touched = new ArrayList<>();
    private long nextSequence;
    private long uncommittedChanges;
    private long openedAtNanos;
    private long oldestChangeNanos;

    Journal(WorldContext context, Residency residency, Commits commits, DirtyChunks dirtyChunks) {
        this.context = context;
        this.residency = residency;
        this.commits = commits;
        this.dirtyChunks = dirtyChunks;
    }

    /** Adds changes to a loaded chunk to the open commit. */
    void append(ChunkPos pos, IntList changes) {
        if (touched.isEmpty()) {
            openEntry();
        }
        DirtyChunk chunk = dirtyChunks.makeDirty(pos);
        if (!chunk.hasOpenChanges()) {
            touched.add(chunk);
        }
        chunk.add(changes);
        uncommittedChanges += changes.size();
    }

    long uncommittedChanges() {
        return uncommittedChanges;
    }

    /** How long the oldest change that is not yet on disk has waited. */
    long oldestUncommittedNanos() {
        return uncommittedChanges == 0 ? 0 : context.nowNanos() - oldestChangeNanos;
    }

    /** It asks to publish before any edit asks to be acknowledged, so an editor sees its delta before its answer. */
    private void openEntry() {
        openedAtNanos = context.nowNanos();
        if (uncommittedChanges == 0) {
            oldestChangeNanos = openedAtNanos;
        }
        long sequence = nextSequence++;
        List<DirtyChunk> chunks = touched;
        List<Delta> deltas = new ArrayList<>();
        commits.beforeSeal(() -> {
            chunks.forEach(chunk -> deltas.add(chunk.seal()));
            commits.open().journal(sequence, deltas);
            touched = new ArrayList<>();
        });
        commits.whenDurable(() -> publish(sequence, chunks, deltas));
    }

    private void publish(long sequence, List<DirtyChunk> chunks, List<Delta> deltas) {
        for (int i = 0; i < chunks.size(); i++) {
            DirtyChunk chunk = chunks.get(i);
            Page page = chunk.page;
            int slot = chunk.pos.slot();
            Delta delta = deltas.get(i);
            byte[] frame = Frames.of(ServerMessage.newBuilder().setDelta(delta).build());
            DirtyChunk.Journaled entry = new DirtyChunk.Journaled(sequence, delta);
            chunk.committed(entry);
            residency.republish(page, slot, chunk.published());
            dirtyChunks.journaled(chunk, entry);
            context.outbox().tellAll(audience -> audience.chunkChanged(page, slot, frame));
            uncommittedChanges -= delta.getChangesCount();
            context.metrics().blockChanges.increment(delta.getChangesCount());
        }
        oldestChangeNanos = openedAtNanos;
    }
}
