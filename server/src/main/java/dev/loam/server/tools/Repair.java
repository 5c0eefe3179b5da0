package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.storage.Commit;
import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.format.StoredTicket;
import java.time.InstantSource;
import java.util.List;

/**
 * Moves one damaged record to quarantine, so that the world goes on as if it had never been stored. Each method returns
 * the record's name. It runs no recovery, so a chunk's edits that are still in the journal apply at the next start.
 */
public final class Repair {
    private final WorldStore store;
    private final WorldRecords records;

    public Repair(WorldStore store, String world) {
        this.store = store;
        this.records = new WorldRecords(store, world, InstantSource.system());
    }

    public String chunk(ChunkPos chunk) throws ToolException, StorageException {
        return reset(Table.CHUNK, records.keys().chunk(chunk));
    }

    public String ticket(long columnX, long columnZ, String owner) throws ToolException, StorageException {
        StoredTicket ticket = StoredTicket.newBuilder()
                .setColumn(new ChunkPos(columnX, 0, columnZ).toWire())
                .setOwner(owner)
                .build();
        return reset(Table.TICKET, records.keys().ticket(ticket));
    }

    public String player(String name) throws ToolException, StorageException {
        return reset(Table.PLAYER, Keys.player(name));
    }

    private String reset(Table table, byte[] key) throws ToolException, StorageException {
        String name = RecordName.of(table, key).name();
        byte[] value;
        try {
            value = store.read(table, List.of(key)).get(0);
        } catch (CorruptionException e) {
            throw new ToolException("cannot read " + name + ". " + Check.STORE_DAMAGE_REMEDY);
        }
        if (value == null) {
            throw new ToolException(name + " is not stored, so there is nothing to repair");
        }
        if (new Inspector(store).fault(table, key, value).isEmpty()) {
            throw new ToolException(name + " is not damaged, and is left as it is");
        }
        Commit commit = new Commit();
        commit.quarantine(table, key, value);
        commit.delete(table, key);
        records.write(commit);
        return name;
    }
}
