package dev.loam.server.storage;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Delta;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.storage.format.StateChange;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Folds the journal into snapshots and empties it, so that loading a chunk is one read. The journal goes last, in one
 * commit, so a crash during recovery only means recovering again. Then it brings the far terrain up to date.
 */
public final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final int CHUNKS_PER_COMMIT = 1024;

    private final WorldRecords records;
    private final ChunkSource source;
    private final Map<ChunkPos, JournalEntry.Builder> journal = new LinkedHashMap<>();
    private final Commit last = new Commit();

    private Recovery(WorldRecords records, ChunkSource source) {
        this.records = records;
        this.source = source;
    }

    public static void run(WorldRecords records, ChunkSource source) throws StorageException {
        new Recovery(records, source).recover();
        new Patches(records).recover(source);
    }

    private void recover() throws StorageException {
        records.scan(Table.JOURNAL, this::readEntry);
        List<ChunkPos> chunks = List.copyOf(journal.keySet());
        for (int from = 0; from < chunks.size(); from += CHUNKS_PER_COMMIT) {
            fold(chunks.subList(from, Math.min(chunks.size(), from + CHUNKS_PER_COMMIT)));
        }
        if (!last.isEmpty()) {
            records.write(last);
            LOG.info("Recovered the journal's edits to {} chunks", chunks.size());
        }
    }

    private void readEntry(byte[] key, byte[] value) {
        last.delete(Table.JOURNAL, key);
        try {
            JournalEntry entry = Envelope.open(key, value, JournalEntry.parser());
            entry.getDeltasList()
                    .forEach(delta -> changesTo(ChunkPos.from(delta.getChunk())).addDeltas(delta));
            entry.getStatesList()
                    .forEach(state -> changesTo(ChunkPos.from(state.getChunk())).addStates(state));
        } catch (CorruptionException e) {
            LOG.error("A journal entry is damaged: {}. Its bytes are kept in quarantine.", e.getMessage());
            last.quarantine(Table.JOURNAL, key, value);
        }
    }

    private JournalEntry.Builder changesTo(ChunkPos chunk) {
        return journal.computeIfAbsent(chunk, key -> JournalEntry.newBuilder());
    }

    private void fold(List<ChunkPos> chunks) throws StorageException {
        Commit commit = new Commit();
        List<ChunkSource.Result> results = source.load(chunks);
        for (int i = 0; i < chunks.size(); i++) {
            ChunkPos chunk = chunks.get(i);
            JournalEntry changes = changesTo(chunk).build();
            if (results.get(i) instanceof ChunkSource.Loaded loaded) {
                try {
                    commit.save(apply(loaded.snapshot(), changes));
                    // A patch that was rebuilt from snapshots lacks what was only in the journal.
                    if (changes.getDeltasList().stream().anyMatch(delta -> delta.getChangesCount() > 0)) {
                        commit.markStale(chunk);
                    }
                } catch (ProtocolException e) {
                    keep(chunk, changes);
                }
            } else if (results.get(i) instanceof ChunkSource.Failed failed) {
                throw new StorageException("cannot read " + chunk + " to recover its edits: " + failed.cause());
            } else {
                keep(chunk, changes);
            }
        }
        records.write(commit);
    }

    /** Deltas after a gap still apply: each was acknowledged, and sets its blocks outright. */
    private static Snapshot apply(Snapshot snapshot, JournalEntry changes) {
        char[] voxels = VoxelCodec.decode(snapshot.voxels());
        long revision = snapshot.revision();
        for (Delta delta : changes.getDeltasList()) {
            if (delta.getFromRevision() >= revision) {
                Changes.apply(delta, voxels);
                revision = Changes.revisionAfter(delta);
            }
        }
        long stateRevision = snapshot.state().getRevision();
        List<StateEntry> entries = new ArrayList<>();
        for (StateChange change : changes.getStatesList()) {
            if (change.getRevision() > stateRevision) {
                entries.addAll(change.getEntriesList());
                stateRevision = change.getRevision();
            }
        }
        StoredState state = StateEntries.fold(snapshot.state(), entries, stateRevision);
        return new Snapshot(snapshot.chunk(), revision, VoxelCodec.encode(voxels), state);
    }

    private void keep(ChunkPos chunk, JournalEntry entry) {
        LOG.error("The record of {} is damaged. Its latest edits are kept in quarantine.", chunk);
        byte[] key = records.keys().chunk(chunk);
        last.quarantine(Table.JOURNAL, key, Envelope.seal(key, entry));
    }
}
