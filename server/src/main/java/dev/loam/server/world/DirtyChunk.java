package dev.loam.server.world;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Delta;
import dev.loam.server.storage.Snapshot;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.storage.format.StateChange;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A chunk with changes that its stored snapshot lacks. A change passes through three stages, in order: open, being
 * committed, and in the journal. Only the last is published.
 */
final class DirtyChunk {
    final ChunkPos pos;
    final Page page;

    private final List<Journaled> journaled = new ArrayList<>();
    private PublishedChunk.Encoded published;
    private IntArrayList open = new IntArrayList();

    // Of the open entries only the latest of each counts: to the store, and among those that are shared, to clients.
    private Map<StateEntries.Id, StateEntry> openEntries = new LinkedHashMap<>();
    private final Map<StateEntries.Id, StateEntry> openShared = new LinkedHashMap<>();
    private @Nullable Sealed committing;

    /** What is in the journal, and in no snapshot nor on its way into one. */
    private Map<StateEntries.Id, StateEntry> journaledEntries = new LinkedHashMap<>();

    private long journaledStateRevision;
    private long savedRevision;

    /** What one commit does to the chunk. Either the delta or the entries may be empty. */
    record Sealed(Delta delta, Map<StateEntries.Id, StateEntry> entries, long stateRevision) {
        boolean isVisible() {
            return delta.getChangesCount() + delta.getDataCount() > 0;
        }

        void addTo(JournalEntry.Builder entry) {
            if (isVisible()) {
                entry.addDeltas(delta);
            }
            if (!entries.isEmpty()) {
                entry.addStates(StateChange.newBuilder()
                        .setChunk(delta.getChunk())
                        .setRevision(stateRevision)
                        .addAllEntries(entries.values()));
            }
        }
    }

    /** A journal entry that has changes to the chunk, and its delta if clients see any of them. */
    private record Journaled(long sequence, @Nullable Delta delta) {}

    /** All that was durable at one moment, and the journal entries that it came from. Any thread may read it. */
    record Draft(
            ChunkPos pos,
            PublishedChunk.Encoded published,
            Collection<StateEntry> entries,
            long stateRevision,
            LongList sequences) {
        /** Too slow for the world's thread. */
        Snapshot snapshot() {
            boolean sameBlocks = published.tail().stream().allMatch(delta -> delta.getChangesCount() == 0);
            return new Snapshot(
                    pos,
                    published.revision(),
                    sameBlocks ? published.base().getVoxels() : VoxelCodec.encode(published.expand()),
                    StateEntries.fold(published.state(), entries, stateRevision));
        }
    }

    DirtyChunk(ChunkPos pos, Page page, PublishedChunk.Encoded clean) {
        this.pos = pos;
        this.page = page;
        published = clean;
        savedRevision = clean.revision();
        journaledStateRevision = clean.state().getRevision();
    }

    PublishedChunk.Encoded published() {
        return published;
    }

    /** There is no flag to clear, so an edit made during a save is not lost. */
    boolean isClean() {
        return !hasOpenChanges() && committing == null && !hasJournaledChanges();
    }

    /** The changes that clients see, or 1 if all are private. */
    long changesSinceSave() {
        long sealed = committing == null ? published.revision() : Changes.revisionAfter(committing.delta);
        return Math.max(1, sealed + open.size() - savedRevision);
    }

    boolean hasOpenChanges() {
        return !open.isEmpty() || !openEntries.isEmpty();
    }

    boolean hasJournaledChanges() {
        return !journaled.isEmpty();
    }

    void add(IntList changes, List<StateEntry> entries) {
        open.addAll(changes);
        for (StateEntry entry : entries) {
            openEntries.put(StateEntries.Id.of(entry), entry);
            if (entry.getShared()) {
                openShared.put(StateEntries.Id.of(entry), entry);
            }
        }
    }

    /** Brings the published voxels up to date with what is not yet durable. */
    void applyUncommitted(char[] voxels) {
        if (committing != null) {
            Changes.apply(committing.delta, voxels);
        }
        open.forEach((int change) -> Changes.apply(change, voxels));
    }

    /** One commit is in flight at a time, so all earlier changes have been published. */
    Sealed seal() {
        Delta.Builder delta = Delta.newBuilder().setChunk(pos.toWire()).setFromRevision(published.revision());
        open.forEach((int change) -> delta.addChanges(change));
        if (!openShared.isEmpty()) {
            delta.addAllData(StateEntries.shared(openShared.values()));
        }
        committing = new Sealed(delta.build(), openEntries, journaledStateRevision + (openEntries.isEmpty() ? 0 : 1));
        open = new IntArrayList();
        openEntries = new LinkedHashMap<>();
        openShared.clear();
        return committing;
    }

    /** Publishes what was sealed, now durable. */
    void committed(long sequence, Sealed sealed) {
        committing = null;
        journaled.add(new Journaled(sequence, sealed.isVisible() ? sealed.delta : null));
        journaledEntries.putAll(sealed.entries);
        journaledStateRevision = sealed.stateRevision;
        if (sealed.isVisible()) {
            rebase(published, Changes.revisionAfter(sealed.delta));
        }
    }

    /** The draft must be saved before another is made. */
    Draft draft() {
        LongList sequences = new LongArrayList(journaled.size());
        journaled.forEach(entry -> sequences.add(entry.sequence));
        Draft draft = new Draft(pos, published, journaledEntries.values(), journaledStateRevision, sequences);
        journaledEntries = new LinkedHashMap<>();
        return draft;
    }

    /** Makes the draft's snapshot, now durable, the base of what is published. */
    void saved(Draft draft, PublishedChunk.Encoded snapshot) {
        savedRevision = snapshot.revision();
        journaled.subList(0, draft.sequences.size()).clear();
        rebase(snapshot, published.revision());
    }

    long changesInTail() {
        return published.revision() - savedRevision;
    }

    private void rebase(PublishedChunk.Encoded base, long latestRevision) {
        List<Delta> tail = new ArrayList<>(journaled.size());
        for (Journaled entry : journaled) {
            if (entry.delta != null) {
                tail.add(entry.delta);
            }
        }
        published = base.withTail(tail, latestRevision);
    }
}
