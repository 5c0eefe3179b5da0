package dev.loam.server.storage;

import com.google.protobuf.Parser;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredChunk;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.storage.format.StoredTicket;
import dev.loam.server.storage.format.StoredWorld;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and writes one world's records, checking each as it is read. Thread-safe. */
public final class WorldRecords {
    private static final Logger LOG = LoggerFactory.getLogger(WorldRecords.class);

    private final WorldStore store;
    private final Keys keys;
    private final InstantSource clock;

    public WorldRecords(WorldStore store, String world, InstantSource clock) {
        this.store = store;
        this.keys = new Keys(world);
        this.clock = clock;
    }

    public Keys keys() {
        return keys;
    }

    public Read<StoredWorld> readWorld() {
        return readOne(Table.WORLD, keys.world(), StoredWorld.parser());
    }

    public void writeWorld(StoredWorld world) throws StorageException {
        store.write(List.of(Envelope.put(Table.WORLD, keys.world(), world)));
    }

    /** One outcome for each chunk, in order. A record's checksum covers its key, and so proves its address. */
    public List<Read<StoredChunk>> readChunks(List<ChunkPos> chunks) {
        List<byte[]> chunkKeys = new ArrayList<>(chunks.size());
        for (ChunkPos chunk : chunks) {
            chunkKeys.add(keys.chunk(chunk));
        }
        return read(Table.CHUNK, chunkKeys, StoredChunk.parser());
    }

    List<Read<Voxels>> readPatches(List<ChunkPos> tiles) {
        return read(Table.TILE, tiles.stream().map(keys::tile).toList(), Voxels.parser());
    }

    /** The chunks whose changes are not in their tiles' patches. A key says it all, so a damaged value does no harm. */
    List<ChunkPos> readStaleChunks() throws StorageException {
        List<ChunkPos> chunks = new ArrayList<>();
        store.scan(Table.TILE, keys.staleChunks(), (key, value) -> chunks.add(Keys.tileOf(key)));
        return chunks;
    }

    public Read<StoredPlayer> readPlayer(String name) {
        return readOne(Table.PLAYER, Keys.player(name), StoredPlayer.parser());
    }

    /** Every ticket that can be read. A damaged one is logged and left where it is. */
    public List<StoredTicket> readTickets() throws StorageException {
        List<StoredTicket> tickets = new ArrayList<>();
        scan(Table.TICKET, (key, value) -> {
            try {
                tickets.add(Envelope.open(key, value, StoredTicket.parser()));
            } catch (CorruptionException e) {
                LOG.error("A stored ticket is damaged and holds nothing: {}. Run `loam check`.", e.getMessage());
            }
        });
        return tickets;
    }

    /** The game's state that is in no chunk. A damaged record goes to quarantine, where no later write replaces it. */
    public List<StoredEntry> recoverState() throws StorageException {
        List<StoredEntry> entries = new ArrayList<>();
        Commit damaged = new Commit();
        scan(Table.STATE, (key, value) -> {
            try {
                entries.add(Envelope.open(key, value, StoredEntry.parser()));
            } catch (CorruptionException e) {
                LOG.error("A record of the game is damaged: {}. Its bytes are kept in quarantine.", e.getMessage());
                damaged.quarantine(Table.STATE, key, value);
                damaged.delete(Table.STATE, key);
                PagePos page = Keys.columnsOf(key);
                if (page != null) {
                    // To look for data that is not there is harmless. To miss some would have it overwritten.
                    entries.add(StateEntries.columns(page, -1L));
                    damaged.save(StateEntries.columns(page, -1L));
                }
            }
        });
        if (!damaged.isEmpty()) {
            write(damaged);
        }
        return entries;
    }

    /** The first requests for tickets that wait here, each world's in the order in which it made them. */
    public List<StoredEntry> readTicketRequests(int max) throws StorageException {
        List<StoredEntry> requests = new ArrayList<>();
        store.scan(Table.STATE, keys.state(StateEntry.Kind.TICKET_REQUEST), (key, value) -> {
            // A damaged one stays for the next start to report.
            if (requests.size() < max
                    && open(key, value, StoredEntry.parser()) instanceof Read.Found<StoredEntry> found) {
                requests.add(found.value());
            }
        });
        return requests;
    }

    /** How many requests for tickets wait in a world, among those whose names start so. */
    public int countTicketRequests(String world, String namePrefix) throws StorageException {
        StoredEntry like = StoredEntry.newBuilder()
                .setEntry(StateEntry.newBuilder()
                        .setKind(StateEntry.Kind.TICKET_REQUEST)
                        .setName(namePrefix))
                .build();
        AtomicInteger count = new AtomicInteger();
        store.scan(Table.STATE, new Keys(world).state(like), (key, value) -> count.incrementAndGet());
        return count.get();
    }

    /** Returns once the commit is durable. After an exception it is safe to repeat. */
    public void write(Commit commit) throws StorageException {
        store.write(commit.writes(keys, clock.millis()));
    }

    /** Throws unless this process may still write the world. */
    public void confirm() throws StorageException {
        store.confirm();
    }

    /** Visits this world's records in a table whose keys belong to worlds. */
    public void scan(Table table, WorldStore.Visitor visitor) throws StorageException {
        store.scan(table, keys.world(), visitor);
    }

    private <T> Read<T> readOne(Table table, byte[] key, Parser<T> parser) {
        return read(table, List.of(key), parser).get(0);
    }

    private <T> List<Read<T>> read(Table table, List<byte[]> wanted, Parser<T> parser) {
        List<Read<T>> reads = new ArrayList<>(wanted.size());
        try {
            List<byte @Nullable []> values = store.read(table, wanted);
            for (int i = 0; i < wanted.size(); i++) {
                reads.add(open(wanted.get(i), values.get(i), parser));
            }
        } catch (StorageException e) {
            if (e instanceof UnreachableException) {
                wanted.forEach(key -> reads.add(new Read.Failed<>(e.getMessage())));
            } else if (wanted.size() > 1) {
                // One bad key must not take the others with it.
                wanted.forEach(key -> reads.add(readOne(table, key, parser)));
            } else if (e instanceof CorruptionException) {
                reads.add(new Read.Corrupt<>(e.getMessage()));
            } else {
                reads.add(new Read.Failed<>(e.getMessage()));
            }
        }
        return reads;
    }

    private static <T> Read<T> open(byte[] key, byte @Nullable [] value, Parser<T> parser) {
        if (value == null) {
            return new Read.Absent<>();
        }
        try {
            return new Read.Found<>(Envelope.open(key, value, parser));
        } catch (CorruptionException e) {
            return new Read.Corrupt<>(e.getMessage());
        }
    }
}
