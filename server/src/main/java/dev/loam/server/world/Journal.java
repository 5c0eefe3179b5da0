package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Frames;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;

/** Makes changes to chunks durable: all that a commit holds become one journal entry, and are published after its sync. */
final class Journal {
    private final WorldContext context;
    private final Residency residency;
    private final Commits commits;
    private final DirtyChunks dirtyChunks;
    private final TileUpdates tiles;
    private final ColumnVersions versions;
    private List<DirtyChunk> touched = new ArrayList<>();
    private long nextSequence;
    private long uncommittedChanges;
    private int uncommittedEntries;
    private long openedAtNanos;
    private long oldestChangeNanos;

    Journal(WorldContext context, Residency residency, Commits commits, DirtyChunks dirtyChunks, TileUpdates tiles) {
        this.tiles = tiles;
        this.context = context;
        this.residency = residency;
        this.commits = commits;
        this.dirtyChunks = dirtyChunks;
        versions = new ColumnVersions(context.nowNanos());
    }

    ColumnVersions versions() {
        return versions;
    }

    /** Adds changes to a loaded chunk to the open commit. */
    void append(ChunkPos pos, IntList changes, List<StateEntry> entries) {
        if (touched.isEmpty()) {
            openEntry();
        }
        DirtyChunk chunk = dirtyChunks.makeDirty(pos);
        if (!chunk.hasOpenChanges()) {
            touched.add(chunk);
        }
        chunk.add(changes, entries);
        if (!changes.isEmpty()) {
            tiles.changed(pos);
        }
        entries.forEach(entry -> commits.weigh(StateEntries.memoryBytes(entry)));
        uncommittedChanges += changes.size();
    }

    long uncommittedChanges() {
        return uncommittedChanges;
    }

    /** How long the oldest change that is not yet on disk has waited. */
    long oldestUncommittedNanos() {
        return uncommittedEntries == 0 ? 0 : context.nowNanos() - oldestChangeNanos;
    }

    /** It asks to publish before any edit asks to be acknowledged, so an editor sees its delta before its answer. */
    private void openEntry() {
        openedAtNanos = context.nowNanos();
        if (uncommittedEntries++ == 0) {
            oldestChangeNanos = openedAtNanos;
        }
        long sequence = nextSequence++;
        List<DirtyChunk> chunks = touched;
        List<DirtyChunk.Sealed> sealed = new ArrayList<>();
        commits.beforeSeal(() -> {
            JournalEntry.Builder entry = JournalEntry.newBuilder();
            chunks.forEach(chunk -> sealed.add(chunk.seal()));
            sealed.forEach(changes -> changes.addTo(entry));
            commits.open().journal(sequence, entry.build());
            touched = new ArrayList<>();
        });
        commits.whenDurable(() -> {
            for (int i = 0; i < chunks.size(); i++) {
                publish(sequence, chunks.get(i), sealed.get(i));
            }
            uncommittedEntries--;
            oldestChangeNanos = openedAtNanos;
        });
    }

    private void publish(long sequence, DirtyChunk chunk, DirtyChunk.Sealed sealed) {
        Delta delta = sealed.delta();
        chunk.committed(sequence, sealed);
        long bytes = PublishedChunk.Encoded.memoryBytes(delta);
        for (StateEntry entry : sealed.entries().values()) {
            bytes += StateEntries.memoryBytes(entry);
        }
        dirtyChunks.journaled(chunk, sequence, bytes);
        if (sealed.isVisible()) {
            Page page = chunk.page;
            int slot = chunk.pos.slot();
            byte[] frame = Frames.of(ServerMessage.newBuilder().setDelta(delta).build());
            residency.republish(page, slot, chunk.published());
            context.outbox().tellAll(audience -> audience.chunkChanged(page, slot, frame));
            uncommittedChanges -= delta.getChangesCount();
            context.metrics().blockChanges.increment(delta.getChangesCount());
            if (delta.getChangesCount() > 0) {
                versions.raise(chunk.pos.column());
            }
        }
    }
}
