package dev.loam.server.tools;

import dev.loam.protocol.Protocol;
import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.Envelope;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.storage.format.StoredWorld;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies a world between stores, byte for byte, with the bans and with the players whom it owns. Its own record comes
 * last, once all else has been read back and compared, so a copy that is cut short is never taken for a world.
 */
public final class Copy {
    private static final int BATCH_RECORDS = 2048;
    private static final int BATCH_BYTES = 4 << 20;

    /** {@code playersKept} counts those whose records at the destination are another world's, and were left alone. */
    public record Result(
            String world, Map<String, Long> records, long bytes, long playersKept, List<String> otherWorlds) {}

    private final WorldStore from;
    private final WorldStore to;
    private final String world;
    private final byte[] prefix;
    private final boolean replace;
    private final Progress progress;
    private final Set<ByteBuffer> kept = new HashSet<>();
    private final Map<String, Long> records = new LinkedHashMap<>();
    private final List<Write> batch = new ArrayList<>();
    private int batchBytes;
    private long bytes;

    private Copy(WorldStore from, WorldStore to, String world, boolean replace, Progress progress) {
        this.replace = replace;
        this.from = from;
        this.to = to;
        this.world = world;
        this.progress = progress;
        prefix = new Keys(world).world();
    }

    /** With {@code replace}, a world of that name at the destination is deleted first. */
    public static Result run(WorldStore from, WorldStore to, String world, boolean replace, Progress progress)
            throws ToolException, StorageException {
        return new Copy(from, to, world, replace, progress).run();
    }

    private Result run() throws ToolException, StorageException {
        byte[] own = from.read(Table.WORLD, List.of(prefix)).get(0);
        if (own == null || isUnfinished(own)) {
            throw new ToolException("there is no world '" + world + "' to copy");
        }
        if (new Inspector(from).fault(Table.WORLD, prefix, own).isPresent()) {
            throw new ToolException("the record of world '" + world + "' is damaged: " + RecordName.RESTORE);
        }
        byte[] present = to.read(Table.WORLD, List.of(prefix)).get(0);
        if (present != null && !isUnfinished(present) && !replace) {
            throw new ToolException("the destination has a world '" + world + "' already; --replace deletes it first");
        }
        to.write(List.of(Envelope.put(
                Table.WORLD,
                prefix,
                StoredWorld.newBuilder().setUnfinishedCopy(true).build())));
        List<Table> tables = Arrays.stream(Table.values())
                .filter(table -> table != Table.WORLD)
                .toList();
        progress.begin("Copying records", Progress.UNKNOWN);
        for (Table table : tables) {
            clear(table);
            copy(table);
        }
        progress.begin("Verifying records", progress.state().done());
        for (Table table : tables) {
            verify(table);
        }
        to.write(List.of(new Write(Table.WORLD, prefix, own)));
        if (!Arrays.equals(own, to.read(Table.WORLD, List.of(prefix)).get(0))) {
            throw differs(Table.WORLD);
        }
        records.put(Table.WORLD.label(), 1L);
        List<String> others = new ArrayList<>();
        from.scan(Table.WORLD, new byte[0], (key, value) -> others.add(Keys.worldOf(key)));
        others.remove(world);
        return new Result(world, records, bytes + own.length, kept.size(), others);
    }

    private void clear(Table table) throws StorageException {
        if (table != Table.BAN) {
            scan(to, table, (key, value) -> add(Write.delete(table, key)));
            flush();
        }
    }

    private void copy(Table table) throws StorageException {
        scan(from, table, (key, value) -> {
            if (table == Table.PLAYER && keeps(key, value)) {
                kept.add(ByteBuffer.wrap(key));
            } else {
                add(new Write(table, key, value));
                records.merge(table.label(), 1L, Long::sum);
                bytes += value.length;
                progress.advance(1);
            }
        });
        flush();
    }

    /** Whether the destination has this player in another world, and that stands. When replacing, the later record does. */
    private boolean keeps(byte[] key, byte[] ours) throws StorageException {
        byte[] theirs = to.read(Table.PLAYER, List.of(key)).get(0);
        return theirs != null
                && (!replace
                        || playerOf(key, theirs).getVersion()
                                >= playerOf(key, ours).getVersion());
    }

    /** Reads both sides afresh. */
    private void verify(Table table) throws ToolException, StorageException {
        MessageDigest source = sha256();
        MessageDigest destination = sha256();
        Set<ByteBuffer> bans = new HashSet<>();
        scan(from, table, (key, value) -> {
            if (table == Table.BAN) {
                bans.add(ByteBuffer.wrap(key));
            }
            if (table != Table.PLAYER || !kept.contains(ByteBuffer.wrap(key))) {
                digest(source, key, value);
            }
        });
        scan(to, table, (key, value) -> {
            if (table != Table.BAN || bans.contains(ByteBuffer.wrap(key))) {
                digest(destination, key, value);
                progress.advance(1);
            }
        });
        if (!MessageDigest.isEqual(source.digest(), destination.digest())) {
            throw differs(table);
        }
    }

    /** Visits what goes with the world. */
    private void scan(WorldStore store, Table table, WorldStore.Visitor visitor) throws StorageException {
        store.scan(table, table.isPerWorld() ? prefix : new byte[0], (key, value) -> {
            if (table != Table.PLAYER || playerOf(key, value).getWorld().equals(world)) {
                visitor.visit(key, value);
            }
        });
    }

    /** A damaged record goes with the world in which its player would start. */
    private static StoredPlayer playerOf(byte[] key, byte[] player) {
        try {
            return Envelope.open(key, player, StoredPlayer.parser());
        } catch (CorruptionException e) {
            return StoredPlayer.newBuilder().setWorld(Protocol.DEFAULT_WORLD).build();
        }
    }

    private boolean isUnfinished(byte[] record) {
        try {
            return Envelope.open(prefix, record, StoredWorld.parser()).getUnfinishedCopy();
        } catch (CorruptionException e) {
            return false;
        }
    }

    private void add(Write write) throws StorageException {
        batch.add(write);
        batchBytes += write.value() == null ? 0 : write.value().length;
        if (batch.size() >= BATCH_RECORDS || batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    private void flush() throws StorageException {
        if (!batch.isEmpty()) {
            to.write(List.copyOf(batch));
            batch.clear();
            batchBytes = 0;
        }
    }

    private static void digest(MessageDigest digest, byte[] key, byte[] value) {
        digest.update(ByteBuffer.allocate(2 * Integer.BYTES)
                .putInt(key.length)
                .putInt(value.length)
                .array());
        digest.update(key);
        digest.update(value);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static ToolException differs(Table table) {
        return new ToolException(
                "the " + table.label() + " records read back differently from their source: copy again");
    }
}
