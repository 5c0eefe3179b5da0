package dev.loam.server.storage.rocks;

import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** One opening of the database. Thread-safe, except that nothing may run during or after {@link #close}. */
record Database(RocksDB rocks, List<ColumnFamilyHandle> families, Tuning tuning) implements AutoCloseable {
    /** About as many steps as cost one seek. */
    private static final int MAX_STEPS = 4;

    private static final int WRITE_OVERHEAD_BYTES = 16;
    private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    static Database open(Path directory, Tuning tuning, boolean create) throws RocksDBException {
        List<ColumnFamilyHandle> families = new ArrayList<>();
        DBOptions options = tuning.database.setCreateIfMissing(create).setCreateMissingColumnFamilies(create);
        return new Database(RocksDB.open(options, directory.toString(), tuning.families, families), families, tuning);
    }

    static Database openReadOnly(Path directory, Tuning tuning) throws RocksDBException {
        List<ColumnFamilyHandle> families = new ArrayList<>();
        RocksDB rocks = RocksDB.openReadOnly(tuning.database, directory.toString(), tuning.families, families);
        return new Database(rocks, families, tuning);
    }

    @SuppressWarnings("EnumOrdinal") // The handles are opened in this order, and stored by name.
    ColumnFamilyHandle family(Table table) {
        return families.get(table.ordinal());
    }

    /**
     * Walks one cursor past the keys in order, so that neighbours share a search and a run of absent keys costs one
     * comparison each. RocksDB's own multiGetAsList is slower, and reports a failed read as an absent key.
     */
    List<byte @Nullable []> read(Table table, List<byte[]> keys) throws RocksDBException {
        List<byte @Nullable []> values = Arrays.asList(new byte[keys.size()][]);
        if (keys.size() == 1) {
            // Unlike a cursor, this touches no block but the key's own, so it is spared a neighbour's damage.
            values.set(0, rocks.get(family(table), tuning.cached, keys.get(0)));
            return values;
        }
        Integer[] order = new Integer[keys.size()];
        Arrays.setAll(order, i -> i);
        Arrays.sort(order, (a, b) -> Arrays.compareUnsigned(keys.get(a), keys.get(b)));
        try (RocksIterator cursor = rocks.newIterator(family(table), tuning.cached)) {
            byte[] at = null;
            for (int index : order) {
                byte[] key = keys.get(index);
                while (at == null || Arrays.compareUnsigned(at, key) < 0) {
                    if (at != null && isJustAhead(at, key)) {
                        cursor.next();
                    } else {
                        cursor.seek(key);
                    }
                    if (!cursor.isValid()) {
                        cursor.status();
                        return values;
                    }
                    at = cursor.key();
                }
                if (Arrays.equals(at, key)) {
                    values.set(index, cursor.value());
                }
            }
        }
        return values;
    }

    /** The chunks of a batch are mostly scattered, and stepping on the off chance reads blocks that hold none of them. */
    private static boolean isJustAhead(byte[] at, byte[] key) {
        int last = key.length - 1;
        return at.length == key.length
                && Arrays.mismatch(at, key) == last
                && Byte.toUnsignedInt(key[last]) - Byte.toUnsignedInt(at[last]) <= MAX_STEPS;
    }

    /** Waits while flushes or compactions are behind, unless the store is closing. */
    void write(List<Write> writes, WriteOptions options, BooleanSupplier closing) throws RocksDBException {
        int bytes = 0;
        for (Write write : writes) {
            bytes += WRITE_OVERHEAD_BYTES + write.key().length + (write.value() == null ? 0 : write.value().length);
        }
        try (WriteBatch batch = new WriteBatch(bytes)) {
            for (Write write : writes) {
                if (write.value() == null) {
                    batch.delete(family(write.table()), write.key());
                } else {
                    batch.put(family(write.table()), write.key(), write.value());
                }
            }
            while (!tryWrite(batch, options)) {
                if (closing.getAsBoolean()) {
                    throw new RocksDBException("the store is closed");
                }
                LockSupport.parkNanos(STALL_NANOS);
            }
        }
    }

    /**
     * Returns false while flushes or compactions are behind. RocksDB's own wait for them goes on when they have
     * failed, and so on a full disk it would never end.
     */
    private boolean tryWrite(WriteBatch batch, WriteOptions options) throws RocksDBException {
        try {
            rocks.write(options, batch);
            return true;
        } catch (RocksDBException e) {
            if (e.getStatus() == null || e.getStatus().getCode() != Status.Code.Incomplete) {
                throw e;
            }
            if (rocks.getAggregatedLongProperty("rocksdb.background-errors") > 0) {
                throw new RocksDBException(
                        "a flush or a compaction failed, as on a full disk, and writes have stopped");
            }
            return false;
        }
    }

    /** Whether a flush, with those that may be under way, could bring a table to the limit at which writes stop. */
    boolean isCompactionBehind() throws RocksDBException {
        for (ColumnFamilyHandle family : families) {
            long files = Long.parseLong(rocks.getProperty(family, "rocksdb.num-files-at-level0"));
            if (tuning.compacts() && files + Tuning.MEMTABLES >= Tuning.MAX_LEVEL_0_FILES) {
                return true;
            }
        }
        return false;
    }

    void flush() throws RocksDBException {
        try (FlushOptions options = new FlushOptions().setAllowWriteStall(true)) {
            rocks.flush(options, families);
        }
    }

    @Override
    public void close() {
        families.forEach(ColumnFamilyHandle::close);
        rocks.close();
    }
}
