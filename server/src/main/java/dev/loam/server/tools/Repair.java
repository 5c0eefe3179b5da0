package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.server.storage.Commit;
import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Patches;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.format.StoredTicket;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

    public String ticket(ColumnPos column, String owner) throws ToolException, StorageException {
        StoredTicket ticket = StoredTicket.newBuilder()
                .setColumn(column.chunk(0).toWire())
                .setOwner(owner)
                .build();
        return reset(Table.TICKET, records.keys().ticket(ticket));
    }

    /** Makes each damaged patch of far terrain anew, from the stored chunks. */
    public String tiles() throws ToolException, StorageException {
        Inspector inspector = new Inspector(store);
        Map<ChunkPos, Commit> damaged = new LinkedHashMap<>();
        records.scan(Table.TILE, (key, value) -> {
            ChunkPos tile = Keys.tileOf(key);
            if (tile.level() > 0 && inspector.fault(Table.TILE, key, value).isPresent()) {
                damaged.computeIfAbsent(tile, unused -> new Commit()).quarantine(Table.TILE, key, value);
            }
        });
        if (damaged.isEmpty()) {
            throw new ToolException("no tile is damaged, so there is nothing to repair");
        }
        for (Map.Entry<ChunkPos, Commit> tile : damaged.entrySet()) {
            tile.getValue().savePatch(tile.getKey(), VoxelCodec.encode(new Patches(records).rebuild(tile.getKey())));
            records.write(tile.getValue());
        }
        return "the far terrain of " + damaged.size() + (damaged.size() == 1 ? " tile" : " tiles");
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
        ChunkPos chunk = table == Table.CHUNK ? Keys.chunkOf(key) : null;
        if (chunk != null && chunk.y() != StateEntries.COLUMN_LAYER) {
            commit.markStale(chunk);
        }
        records.write(commit);
        return name;
    }
}
