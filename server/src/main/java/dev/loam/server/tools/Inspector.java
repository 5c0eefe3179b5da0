package dev.loam.server.tools;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.BlockTable;
import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.Envelope;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Patches;
import dev.loam.server.storage.Read;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.storage.format.StateChange;
import dev.loam.server.storage.format.StoredBan;
import dev.loam.server.storage.format.StoredChunk;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.storage.format.StoredTicket;
import dev.loam.server.storage.format.StoredWorld;
import java.nio.BufferUnderflowException;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether a record is damaged, looking deeper than a load does. One thread. */
final class Inspector {
    private final WorldStore store;
    private final Map<String, Read<StoredWorld>> worlds = new HashMap<>();
    private final char[] voxels = new char[ChunkPos.VOLUME];

    Inspector(WorldStore store) {
        this.store = store;
    }

    /** What is wrong with a record, if anything. */
    Optional<String> fault(Table table, byte[] key, byte[] value) {
        try {
            switch (table) {
                case WORLD ->
                    Envelope.open(key, value, StoredWorld.parser())
                            .getBlocksList()
                            .forEach(BlockTable::requireFit);
                case CHUNK -> verify(key, Envelope.open(key, value, StoredChunk.parser()));
                case TILE -> verify(key, Envelope.open(key, value, Voxels.parser()));
                case JOURNAL -> verify(key, Envelope.open(key, value, JournalEntry.parser()));
                case TICKET -> verify(key, Envelope.open(key, value, StoredTicket.parser()));
                case STATE -> verify(key, Envelope.open(key, value, StoredEntry.parser()));
                case PLAYER ->
                    StateEntries.verify(
                            Envelope.open(key, value, StoredPlayer.parser()).getDataList());
                case BAN -> Envelope.open(key, value, StoredBan.parser());
                case QUARANTINE -> {}
            }
            return Optional.empty();
        } catch (CorruptionException | ProtocolException | IllegalArgumentException | BufferUnderflowException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void verify(byte[] key, StoredChunk chunk) throws CorruptionException {
        requireKey(key, new Keys(Keys.worldOf(key)).chunk(ChunkPos.from(chunk.getAt())));
        StateEntries.verify(chunk.getState().getEntriesList());
        requireKnownBlocks(key, VoxelCodec.decode(chunk.getVoxels(), voxels));
    }

    private void verify(byte[] key, Voxels patch) throws CorruptionException {
        if (Keys.tileOf(key).level() > 0) {
            VoxelCodec.decode(patch, voxels);
            for (int i = 0; i < voxels.length; i++) {
                voxels[i] = voxels[i] == Patches.UNTOUCHED ? 0 : voxels[i];
            }
            requireKnownBlocks(key, highestInVoxels());
        }
    }

    private void verify(byte[] key, JournalEntry entry) throws CorruptionException {
        for (StateChange change : entry.getStatesList()) {
            ChunkPos.from(change.getChunk());
            StateEntries.verify(change.getEntriesList());
        }
        Arrays.fill(voxels, (char) 0);
        for (Delta delta : entry.getDeltasList()) {
            ChunkPos.from(delta.getChunk());
            Changes.apply(delta, voxels);
            requireKnownBlocks(key, highestInVoxels());
        }
    }

    private static void verify(byte[] key, StoredTicket ticket) throws CorruptionException {
        requireKey(key, new Keys(Keys.worldOf(key)).ticket(ticket));
    }

    private static void verify(byte[] key, StoredEntry stored) throws CorruptionException {
        requireKey(key, new Keys(Keys.worldOf(key)).state(stored));
        StateEntries.verify(List.of(stored.getEntry()));
    }

    private static void requireKey(byte[] key, byte[] expected) throws CorruptionException {
        if (!Arrays.equals(key, expected)) {
            throw new CorruptionException("it belongs under another key");
        }
    }

    private int highestInVoxels() {
        int highest = 0;
        for (char block : voxels) {
            highest = Math.max(highest, block);
        }
        return highest;
    }

    /** A world whose own record is damaged is reported once, and not for each of its chunks. */
    private void requireKnownBlocks(byte[] key, int highest) throws CorruptionException {
        Read<StoredWorld> world = worlds.computeIfAbsent(
                Keys.worldOf(key), name -> new WorldRecords(store, name, InstantSource.system()).readWorld());
        if (world instanceof Read.Absent) {
            throw new CorruptionException("its world has no record");
        }
        if (world instanceof Read.Found<StoredWorld> found
                && highest >= found.value().getBlocksCount()) {
            throw new CorruptionException("it holds block id " + highest + ", which the world does not have");
        }
    }
}
