package dev.loam.server.world;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.Delta;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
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
    private @Nullable Delta committing;
    private long revision;
    private long savedRevision;

    /** One durable delta, and the journal entry that has it. */
    record Journaled(long sequence, Delta delta) {}

    DirtyChunk(ChunkPos pos, Page page, PublishedChunk.Encoded clean) {
        this.pos = pos;
        this.page = page;
        published = clean;
        revision = clean.revision();
        savedRevision = revision;
    }

    PublishedChunk.Encoded published() {
        return published;
    }

    /** It is dirty while this is above 0. There is no flag to clear, so an edit made during a save is not lost. */
    long changesSinceSave() {
        return revision - savedRevision;
    }

    boolean hasOpenChanges() {
        return !open.isEmpty();
    }

    void add(IntList changes) {
        open.addAll(changes);
        revision += changes.size();
    }

    /** Brings the published voxels up to date with what is not yet durable. */
    void applyUncommitted(char[] voxels) {
        if (committing != null) {
            Changes.apply(committing, voxels);
        }
        open.forEach((int change) -> Changes.apply(change, voxels));
    }

    Delta seal() {
        Delta.Builder delta = Delta.newBuilder().setChunk(pos.toWire()).setFromRevision(revision - open.size());
        open.forEach((int change) -> delta.addChanges(change));
        open = new IntArrayList();
        committing = delta.build();
        return committing;
    }

    /** Publishes the sealed delta, now durable. */
    void committed(Journaled entry) {
        committing = null;
        journaled.add(entry);
        rebase(published, Changes.revisionAfter(entry.delta));
    }

    /** The journaled deltas that a snapshot at this revision contains. */
    List<Journaled> journaledUpTo(long snapshotRevision) {
        int count = 0;
        while (count < journaled.size() && journaled.get(count).delta.getFromRevision() < snapshotRevision) {
            count++;
        }
        return journaled.subList(0, count);
    }

    /** Makes a snapshot, now durable, the base of what is published. */
    void saved(PublishedChunk.Encoded snapshot) {
        savedRevision = snapshot.revision();
        journaledUpTo(savedRevision).clear();
        rebase(snapshot, published.revision());
    }

    long changesInTail() {
        return published.revision() - savedRevision;
    }

    private void rebase(PublishedChunk.Encoded base, long latestRevision) {
        List<Delta> tail = new ArrayList<>(journaled.size());
        journaled.forEach(entry -> tail.add(entry.delta));
        published = base.withTail(tail, latestRevision);
    }
}
