package dev.loam.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredTicket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The keys of one world's records. Each starts with the world's name and a zero byte; numbers are big-endian. */
public final class Keys {
    private static final byte[] NOTHING = {};

    private final byte[] prefix;

    public Keys(String world) {
        prefix = (world + '\0').getBytes(UTF_8);
    }

    /** Players and bans belong to the server, so a name alone is their key. */
    public static byte[] player(String name) {
        return name.getBytes(UTF_8);
    }

    /** The key of the world's own record, and the start of all its other keys. */
    public byte[] world() {
        return prefix.clone();
    }

    /** Page first, so that chunks that are loaded together lie together. */
    public byte[] chunk(ChunkPos chunk) {
        return place(NOTHING, chunk);
    }

    /** The start of the keys of the chunks in all the pages that a column runs through. */
    byte[] stack(ColumnPos column) {
        return Arrays.copyOf(chunk(column.chunk(0)), prefix.length + 1 + 2 * Long.BYTES);
    }

    /** The key of a tile's patch or, given a chunk, of the note that its tiles are stale. */
    public byte[] tile(ChunkPos tile) {
        return place(new byte[] {(byte) tile.level()}, tile);
    }

    /** The start of the keys of all such notes. */
    byte[] staleChunks() {
        return start(1).put((byte) 0).array();
    }

    private byte[] place(byte[] kind, ChunkPos chunk) {
        PagePos page = chunk.page();
        return start(kind.length + 2 + 3 * Long.BYTES)
                .put(kind)
                .put((byte) page.face())
                .putLong(page.x())
                .putLong(page.z())
                .putLong(page.y())
                .put((byte) chunk.slot())
                .array();
    }

    public byte[] journal(long sequence) {
        return start(Long.BYTES).putLong(sequence).array();
    }

    public byte[] ticket(StoredTicket ticket) {
        return start(1 + 2 * Long.BYTES + ticket.getOwnerBytes().size())
                .put((byte) ticket.getColumn().getFace())
                .putLong(ticket.getColumn().getX())
                .putLong(ticket.getColumn().getZ())
                .put(ticket.getOwnerBytes().asReadOnlyByteBuffer())
                .array();
    }

    public byte[] state(StoredEntry stored) {
        return start(2 + 3 * Long.BYTES + stored.getEntry().getNameBytes().size())
                .put((byte) stored.getEntry().getKindValue())
                .put((byte) stored.getChunk().getFace())
                .putLong(stored.getChunk().getX())
                .putLong(stored.getChunk().getY())
                .putLong(stored.getChunk().getZ())
                .put(stored.getEntry().getNameBytes().asReadOnlyByteBuffer())
                .array();
    }

    /** The start of the keys of all entries of one kind. */
    public byte[] state(StateEntry.Kind kind) {
        return start(1).put((byte) kind.getNumber()).array();
    }

    /** Where a record from another table is kept. The time keeps it apart from earlier ones with the same key. */
    public byte[] quarantine(Table from, byte[] key, long nowMillis) {
        byte[] table = (from.name() + '\0').getBytes(UTF_8);
        return start(Long.BYTES + table.length + key.length)
                .putLong(nowMillis)
                .put(table)
                .put(key)
                .array();
    }

    /** The world that a key belongs to. */
    public static String worldOf(byte[] key) {
        return new String(key, 0, nameLength(key), UTF_8);
    }

    /** The inverse of {@link #chunk}. Throws {@link java.nio.BufferUnderflowException} if the key is too short. */
    public static ChunkPos chunkOf(byte[] key) {
        return placeOf(afterWorld(key), 0);
    }

    /** The inverse of {@link #tile}. Throws as {@link #chunkOf} does. */
    public static ChunkPos tileOf(byte[] key) {
        ByteBuffer in = afterWorld(key);
        return placeOf(in, in.get());
    }

    private static ChunkPos placeOf(ByteBuffer in, int level) {
        int face = in.get();
        long x = in.getLong();
        long z = in.getLong();
        return new PagePos(face, x, in.getLong(), z, level).chunk(in.get());
    }

    /** The column and owner in a ticket's key. Throws as {@link #chunkOf} does. */
    public static StoredTicket ticketOf(byte[] key) {
        ByteBuffer in = afterWorld(key);
        return StoredTicket.newBuilder()
                .setColumn(new ChunkPos(in.get(), in.getLong(), 0, in.getLong()).toWire())
                .setOwner(UTF_8.decode(in).toString())
                .build();
    }

    /** The page in the key of an entry of the kind {@code COLUMNS}, and null for any other key of the state. */
    static @Nullable PagePos columnsOf(byte[] key) {
        ByteBuffer in = afterWorld(key);
        return in.remaining() == 2 + 3 * Long.BYTES && in.get() == StateEntry.Kind.COLUMNS_VALUE
                ? new ChunkPos(in.get(), in.getLong(), in.getLong(), in.getLong()).page()
                : null;
    }

    private static ByteBuffer afterWorld(byte[] key) {
        return ByteBuffer.wrap(key).position(Math.min(nameLength(key) + 1, key.length));
    }

    private static int nameLength(byte[] key) {
        int length = 0;
        while (length < key.length && key[length] != 0) {
            length++;
        }
        return length;
    }

    private ByteBuffer start(int moreBytes) {
        return ByteBuffer.allocate(prefix.length + moreBytes).put(prefix);
    }
}
