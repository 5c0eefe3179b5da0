package dev.loam.server.storage.postgres;

import static java.util.Objects.requireNonNull;

import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Records in PostgreSQL, with a table for each kind. Thread-safe.
 *
 * <p>Under a lease, each write first updates the lease's row, in the same statement, and changes nothing unless the
 * epoch is still its own. Whoever moves the lease waits for that row, and so sees every write that succeeded. The row
 * also counts attempts: one whose outcome was unknown, and that arrives late, cannot undo what was written since.
 */
public final class PostgresStore implements WorldStore {
    private static final int SCAN_ROWS = 512;

    private static final String FENCE = """
            WITH fence AS (
              UPDATE loam_lease SET last_write = ?
              WHERE world = ? AND holder = ? AND epoch = ? AND last_write < ? RETURNING 1)""";

    private static final String NO_FENCE = "WITH fence AS (SELECT 1)";

    private static final String PUT = """
            , put_%1$s AS (
              INSERT INTO %1$s SELECT * FROM unnest(?::bytea[], ?::bytea[]) WHERE EXISTS (SELECT FROM fence)
              ON CONFLICT (key) DO UPDATE SET value = excluded.value)""";

    private static final String DELETE =
            ", delete_%1$s AS (DELETE FROM %1$s WHERE key = ANY (?::bytea[]) AND EXISTS (SELECT FROM fence))";

    private final Database database;
    private final @Nullable Lease lease;
    private final Duration firstPatience;
    private Duration patience;
    private long attempts;

    private PostgresStore(Database database, @Nullable Lease lease, Duration firstPatience) {
        this.firstPatience = firstPatience;
        patience = firstPatience;
        this.database = database;
        this.lease = lease;
    }

    /** For reading, and for records that no world writes. */
    public static PostgresStore unfenced(Database database) {
        return new PostgresStore(database, null, Database.PATIENCE);
    }

    /**
     * Make only one for each epoch. A write that gets no answer within {@code patience} fails, as when a synchronous
     * standby is down. Each repeat waits twice as long, so that a slow write gets through in the end.
     */
    public static PostgresStore under(Lease lease, Database database, Duration patience) {
        return new PostgresStore(database, lease, patience);
    }

    @Override
    public List<byte @Nullable []> read(Table table, List<byte[]> keys) throws StorageException {
        Object wanted = keys.toArray(byte[][]::new);
        Map<ByteBuffer, byte[]> found = new HashMap<>();
        database.run(
                Sql.of("SELECT key, value FROM " + Schema.nameOf(table) + " WHERE key = ANY (?::bytea[])", wanted),
                row -> found.put(ByteBuffer.wrap(row.getBytes(1)), row.getBytes(2)) == null);
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        keys.forEach(key -> values.add(found.get(ByteBuffer.wrap(key))));
        return values;
    }

    /** One at a time, so that attempts are numbered in the order in which they are sent. */
    @Override
    public synchronized void write(List<Write> writes) throws StorageException {
        StringBuilder text = new StringBuilder(lease == null ? NO_FENCE : FENCE);
        List<Object> parameters = new ArrayList<>();
        if (lease != null) {
            attempts++;
            parameters.addAll(
                    List.of(attempts, lease.world(), requireNonNull(lease.holder()), lease.epoch(), attempts));
        }
        lastOfEachKey(writes).forEach((table, byKey) -> {
            List<Write> puts = new ArrayList<>();
            List<Write> deletes = new ArrayList<>();
            byKey.values().forEach(write -> (write.value() == null ? deletes : puts).add(write));
            if (!puts.isEmpty()) {
                text.append(PUT.formatted(Schema.nameOf(table)));
                parameters.add(puts.stream().map(Write::key).toArray(byte[][]::new));
                parameters.add(puts.stream().map(Write::value).toArray(byte[][]::new));
            }
            if (!deletes.isEmpty()) {
                text.append(DELETE.formatted(Schema.nameOf(table)));
                parameters.add(deletes.stream().map(Write::key).toArray(byte[][]::new));
            }
        });
        Duration wait = patience;
        patience = Collections.min(List.of(wait.multipliedBy(2), Database.PATIENCE));
        boolean fenced = database.run(new Sql(text + " SELECT 1 FROM fence", parameters), row -> true, wait)
                .isEmpty();
        patience = firstPatience;
        if (fenced) {
            throw new StorageException(
                    "the lease on world '" + requireNonNull(lease).world() + "' has been lost");
        }
    }

    @Override
    public void confirm() throws StorageException {
        write(List.of());
    }

    /** Goes by pages, and holds no connection while it visits. It is not of one moment if others write meanwhile. */
    @Override
    public void scan(Table table, byte[] prefix, Visitor visitor) throws StorageException {
        byte[] end = endOf(prefix);
        String text = "SELECT key, value FROM %s WHERE key >= ? %s ORDER BY key LIMIT %d"
                .formatted(Schema.nameOf(table), end == null ? "" : "AND key < ?", SCAN_ROWS);
        byte[] from = prefix;
        while (true) {
            List<byte[][]> page = database.run(end == null ? Sql.of(text, from) : Sql.of(text, from, end), row ->
                    new byte[][] {row.getBytes(1), row.getBytes(2)});
            for (byte[][] record : page) {
                from = Arrays.copyOf(record[0], record[0].length + 1);
                visitor.visit(record[0], record[1]);
            }
            if (page.size() < SCAN_ROWS) {
                return;
            }
        }
    }

    /** One statement may change a row only once. */
    private static Map<Table, Map<ByteBuffer, Write>> lastOfEachKey(List<Write> writes) {
        Map<Table, Map<ByteBuffer, Write>> tables = new EnumMap<>(Table.class);
        for (Write write : writes) {
            tables.computeIfAbsent(write.table(), table -> new LinkedHashMap<>())
                    .put(ByteBuffer.wrap(write.key()), write);
        }
        return tables;
    }

    /** The first key after all that have this prefix, or null if there is none. */
    private static byte @Nullable [] endOf(byte[] prefix) {
        for (int i = prefix.length - 1; i >= 0; i--) {
            if (prefix[i] != (byte) 0xFF) {
                byte[] end = Arrays.copyOf(prefix, i + 1);
                end[i]++;
                return end;
            }
        }
        return null;
    }
}
