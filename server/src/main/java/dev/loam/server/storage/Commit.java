package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.storage.format.StoredChunk;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.storage.format.StoredTicket;
import java.util.ArrayList;
import java.util.List;

/**
 * Changes to one world that reach the disk together or not at all. Of two changes to one record the later wins. One
 * thread fills it, and then hands it to the one that writes it, which does the encoding.
 */
public final class Commit {
    private final List<Change> changes = new ArrayList<>();

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    public void journal(long sequence, JournalEntry entry) {
        changes.add((keys, now) -> Envelope.put(Table.JOURNAL, keys.journal(sequence), entry));
    }

    /** Deletes a journal entry, all of whose changes must be in the snapshots of this commit or of earlier ones. */
    public void retire(long sequence) {
        changes.add((keys, now) -> Write.delete(Table.JOURNAL, keys.journal(sequence)));
    }

    public void save(Snapshot snapshot) {
        changes.add((keys, now) -> write(keys, snapshot, now));
    }

    /** Notes that a chunk's blocks have changed, and that its tiles do not show it yet. */
    public void markStale(ChunkPos chunk) {
        savePatch(chunk, Voxels.getDefaultInstance());
    }

    /** The chunk's latest blocks must be in the patches of this commit or of earlier ones. */
    public void unmarkStale(ChunkPos chunk) {
        changes.add((keys, now) -> Write.delete(Table.TILE, keys.tile(chunk)));
    }

    /** See {@link Patches}. */
    public void savePatch(ChunkPos tile, Voxels patch) {
        changes.add((keys, now) -> Envelope.put(Table.TILE, keys.tile(tile), patch));
    }

    /** Stores the entry, or deletes it if it is marked as removed. */
    public void save(StoredEntry stored) {
        changes.add((keys, now) -> write(keys, stored));
    }

    /** The same, among the records of another world. */
    public void saveIn(String world, StoredEntry stored) {
        changes.add((keys, now) -> write(new Keys(world), stored));
    }

    public void save(StoredTicket ticket) {
        changes.add((keys, now) -> Envelope.put(Table.TICKET, keys.ticket(ticket), ticket));
    }

    public void save(String name, StoredPlayer player) {
        changes.add((keys, now) -> Envelope.put(Table.PLAYER, Keys.player(name), player));
    }

    public void remove(StoredTicket ticket) {
        changes.add((keys, now) -> Write.delete(Table.TICKET, keys.ticket(ticket)));
    }

    public void delete(Table table, byte[] key) {
        changes.add((keys, now) -> Write.delete(table, key));
    }

    /** Keeps a copy of a record's bytes where nothing will touch them. */
    public void quarantine(Table table, byte[] key, byte[] value) {
        changes.add((keys, now) -> new Write(Table.QUARANTINE, keys.quarantine(table, key, now), value));
    }

    List<Write> writes(Keys keys, long nowMillis) {
        return changes.stream().map(change -> change.encode(keys, nowMillis)).toList();
    }

    static Write write(Keys keys, Snapshot snapshot, long nowMillis) {
        StoredChunk.Builder chunk = StoredChunk.newBuilder()
                .setAt(snapshot.chunk().toWire())
                .setRevision(snapshot.revision())
                .setSavedAtMillis(nowMillis)
                .setVoxels(snapshot.voxels());
        if (snapshot.state().getRevision() > 0) {
            chunk.setState(snapshot.state());
        }
        return Envelope.put(Table.CHUNK, keys.chunk(snapshot.chunk()), chunk.build());
    }

    private static Write write(Keys keys, StoredEntry stored) {
        return stored.getEntry().getRemoved()
                ? Write.delete(Table.STATE, keys.state(stored))
                : Envelope.put(Table.STATE, keys.state(stored), stored);
    }

    private interface Change {
        Write encode(Keys keys, long nowMillis);
    }
}
