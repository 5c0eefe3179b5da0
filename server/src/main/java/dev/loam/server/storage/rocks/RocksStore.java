package dev.loam.server.storage.rocks;

import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records in RocksDB, with a column family for each table. Thread-safe. RocksDB refuses all writes once one has
 * failed, so a later write reopens it when the disk has room; reads go on meanwhile.
 */
public final class RocksStore implements WorldStore, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RocksStore.class);
    private static final long MIN_MEMORY_BYTES = 8 << 20;
    private static final long REOPEN_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long REOPEN_WAIT_MILLIS = 100;
    private static final long CLOSE_WAIT_MILLIS = 1000;
    private static final long COMPACTION_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long COMPACTION_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long SPARE_BYTES = 1 << 20;

    private final Path directory;
    private final Tuning tuning;

    /** Shared by calls, and exclusive for whatever closes the database. */
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();

    private @Nullable Database database;
    private volatile long nextReopenNanos = System.nanoTime();
    private volatile boolean closed;
    private volatile boolean writable = true;

    private RocksStore(Path directory, Tuning tuning, Database database) {
        this.directory = directory;
        this.tuning = tuning;
        this.database = database;
    }

    /** Opens a store that {@link #create} made. RocksDB's native library must be loaded. */
    public static RocksStore open(Path directory, long memoryBytes) throws StorageException {
        Tuning tuning = new Tuning(Math.max(memoryBytes, MIN_MEMORY_BYTES));
        try {
            return new RocksStore(directory, tuning, openChecked(directory, tuning));
        } catch (StorageException e) {
            tuning.close();
            throw e;
        }
    }

    /** Makes a store that {@link #open} accepts, out of an empty directory or the files of a {@link #checkpoint}. */
    public static void create(Path directory) throws StorageException {
        try (Tuning tuning = new Tuning(MIN_MEMORY_BYTES);
                Database database = Database.open(directory, tuning, true)) {
            database.rocks().syncWal();
        } catch (RocksDBException e) {
            throw translate(e);
        }
    }

    private static Database openChecked(Path directory, Tuning tuning) throws StorageException {
        try {
            WriteAheadLog.prepare(directory);
            return Database.open(directory, tuning, false);
        } catch (RocksDBException e) {
            throw translate(e);
        } catch (IOException e) {
            throw new StorageException(e.toString(), e);
        }
    }

    @Override
    public List<byte @Nullable []> read(Table table, List<byte[]> keys) throws StorageException {
        return call(database -> database.read(table, keys));
    }

    @Override
    public void write(List<Write> writes) throws StorageException {
        Action write = database -> database.write(writes, tuning.synced, () -> closed);
        try {
            run(write);
        } catch (StorageException e) {
            writable = false;
            if (!reopen(e)) {
                throw e;
            }
            run(write);
        }
        writable = true;
    }

    /** It never reopens the store, which would drop earlier ones without a word. */
    @Override
    public void writeUnsynced(List<Write> writes) throws StorageException {
        run(database -> database.write(writes, tuning.unlogged, () -> closed));
    }

    @Override
    public void sync() throws StorageException {
        run(Database::flush);
    }

    @Override
    public void scan(Table table, byte[] prefix, Visitor visitor) throws StorageException {
        run(database -> {
            try (RocksIterator cursor = database.rocks().newIterator(database.family(table), tuning.uncached)) {
                for (cursor.seek(prefix); cursor.isValid(); cursor.next()) {
                    byte[] key = cursor.key();
                    if (!Arrays.equals(key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length)) {
                        return;
                    }
                    requireOpen();
                    visitor.visit(key, cursor.value());
                }
                cursor.status();
            }
        });
    }

    @Override
    public void scanPastDamage(Table table, Visitor visitor, Consumer<Gap> gaps) throws StorageException {
        run(database -> new DamageScan(database, table).run(visitor, gaps));
    }

    /** Fills a new directory on the same disk with the store as of one moment, mostly by hard links. Writes go on. */
    public void checkpoint(Path target) throws StorageException {
        requireRoomToFlush();
        run(database -> {
            try (Checkpoint checkpoint = Checkpoint.create(database.rocks())) {
                checkpoint.createCheckpoint(target.toString());
            }
        });
    }

    /**
     * A checkpoint flushes. Without room for that it would stop all saving, and without room for compaction RocksDB
     * would have it wait for ever.
     */
    private void requireRoomToFlush() throws StorageException {
        long startNanos = System.nanoTime();
        while (hasRoom()) {
            if (!call(Database::isCompactionBehind)) {
                return;
            }
            if (System.nanoTime() - startNanos > COMPACTION_WAIT_NANOS) {
                throw refusal("the store's compaction is stuck or far behind, as on a nearly full disk");
            }
            LockSupport.parkNanos(COMPACTION_POLL_NANOS);
            if (Thread.currentThread().isInterrupted()) {
                throw new StorageException("the backup was abandoned");
            }
        }
        throw refusal("there is no room to flush the store");
    }

    private StorageException refusal(String cause) {
        return new StorageException("%s; the disk of %s has %d MiB free"
                .formatted(cause, directory, directory.toFile().getUsableSpace() >> 20));
    }

    /** Whether the latest write succeeded. */
    boolean isWritable() {
        return writable;
    }

    /** Waits for the calls in progress, but not for what they wait for. Later ones fail. */
    @Override
    public void close() {
        closed = true;
        boolean inTime = tryLockAlone(CLOSE_WAIT_MILLIS);
        if (!inTime) {
            cancelBackgroundWork();
            lock.writeLock().lock();
        }
        try {
            if (database != null && writable && inTime) {
                database.flush();
            }
        } catch (RocksDBException e) {
            LOG.warn("The next start will replay the store's log, which could not be flushed: {}", e.getMessage());
        } finally {
            closeDatabase();
            tuning.close();
            lock.writeLock().unlock();
        }
    }

    /** Ends a checkpoint's wait for a flush. */
    private void cancelBackgroundWork() {
        lock.readLock().lock();
        try {
            if (database != null) {
                database.rocks().cancelAllBackgroundWork(false);
            }
        } finally {
            lock.readLock().unlock();
        }
    }

    private boolean tryLockAlone(long waitMillis) {
        try {
            return lock.writeLock().tryLock(waitMillis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Returns whether writes are worth trying again. */
    private boolean reopen(StorageException cause) {
        // Readers queue behind a thread that waits for the lock, so it does not wait out a long scan.
        if (!isReopenDue() || !hasRoom() || !tryLockAlone(REOPEN_WAIT_MILLIS)) {
            return false;
        }
        try {
            return isReopenDue() && replaceDatabase(cause);
        } finally {
            nextReopenNanos = System.nanoTime() + REOPEN_INTERVAL_NANOS;
            lock.writeLock().unlock();
        }
    }

    private boolean isReopenDue() {
        return !closed && System.nanoTime() - nextReopenNanos >= 0;
    }

    /** Whether the disk could take what the memtables hold, which an opening and a checkpoint both write out. */
    private boolean hasRoom() {
        long memtableBytes;
        try {
            memtableBytes = call(database -> database.rocks().getAggregatedLongProperty("rocksdb.size-all-mem-tables"));
        } catch (StorageException e) {
            memtableBytes = 0;
        }
        return directory.toFile().getUsableSpace() > memtableBytes + SPARE_BYTES;
    }

    private boolean replaceDatabase(StorageException cause) {
        // A compaction that meets a damaged block stops all writes, and would again after each opening.
        if (cause instanceof CorruptionException && tuning.stopCompacting()) {
            LOG.error(
                    "{}. Saving goes on without compaction, so the store grows. Run `loam check`.", cause.getMessage());
        }
        closeDatabase();
        try {
            database = openChecked(directory, tuning);
            LOG.info("Reopened the store after a failed write");
            return true;
        } catch (StorageException e) {
            LOG.debug("The store cannot be reopened for writing yet", e);
        }
        try {
            database = Database.openReadOnly(directory, tuning);
        } catch (RocksDBException e) {
            LOG.debug("The store cannot be reopened for reading yet", e);
        }
        return false;
    }

    private void closeDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    private void run(Action action) throws StorageException {
        call(database -> {
            action.run(database);
            return true;
        });
    }

    <T> T call(Call<T> call) throws StorageException {
        lock.readLock().lock();
        try {
            requireOpen();
            if (database == null) {
                throw new StorageException("the store could not be reopened after a failed write");
            }
            return call.call(database);
        } catch (RocksDBException e) {
            throw translate(e);
        } finally {
            lock.readLock().unlock();
        }
    }

    private void requireOpen() throws StorageException {
        if (closed) {
            throw new StorageException("the store is closed");
        }
    }

    static StorageException translate(RocksDBException e) {
        Status status = e.getStatus();
        String message = String.valueOf(e.getMessage()).strip().replace('\n', ' ');
        if (status != null && status.getCode() == Status.Code.NotSupported) {
            return new StorageException("the store is read-only until a failed write's cause is gone: " + message, e);
        }
        return status != null && status.getCode() == Status.Code.Corruption
                ? new CorruptionException("RocksDB found damage: " + message, e)
                : new StorageException(message, e);
    }

    interface Call<T> {
        T call(Database database) throws RocksDBException, StorageException;
    }

    private interface Action {
        void run(Database database) throws RocksDBException, StorageException;
    }
}
