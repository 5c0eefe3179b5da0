package dev.loam.server.storage.rocks;

import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * Scans a table past damaged blocks. RocksDB's cursor stops at one and does not say where it ends, so this takes keys
 * as numbers and searches for the first at which a seek works again.
 */
final class DamageScan {
    /** Keys that differ only beyond this many bytes are skipped together. */
    private static final int PROBE_BYTES = 128;

    private static final BigInteger LAST =
            BigInteger.ONE.shiftLeft(Byte.SIZE * PROBE_BYTES).subtract(BigInteger.ONE);

    private final Database database;
    private final Table table;

    DamageScan(Database database, Table table) {
        this.database = database;
        this.table = table;
    }

    void run(WorldStore.Visitor visitor, Consumer<WorldStore.Gap> gaps) throws StorageException {
        byte[] from = new byte[0];
        while (from != null) {
            byte[] last = null;
            try (RocksIterator cursor = newCursor()) {
                for (cursor.seek(from); cursor.isValid(); cursor.next()) {
                    last = cursor.key();
                    visitor.visit(last, cursor.value());
                }
                cursor.status();
                return;
            } catch (RocksDBException e) {
                StorageException failure = RocksStore.translate(e);
                if (!(failure instanceof CorruptionException)) {
                    throw failure;
                }
                from = firstReadableAfter(last == null ? from : last);
                gaps.accept(new WorldStore.Gap(last, from, failure.getMessage()));
            }
        }
    }

    private byte @Nullable [] firstReadableAfter(byte[] key) {
        BigInteger bad = new BigInteger(1, Arrays.copyOf(key, PROBE_BYTES));
        BigInteger good = bad.add(BigInteger.ONE).min(LAST);
        for (int bit = 0; !good.equals(LAST) && !canSeek(toKey(good)); bit++) {
            bad = good;
            good = bad.add(BigInteger.ONE.shiftLeft(bit)).min(LAST);
        }
        while (good.subtract(bad).compareTo(BigInteger.ONE) > 0) {
            BigInteger middle = bad.add(good).shiftRight(1);
            if (canSeek(toKey(middle))) {
                good = middle;
            } else {
                bad = middle;
            }
        }
        // Keys that differ only in trailing zeros are one number, and the damage may end among them.
        for (int length = toKey(bad).length; length <= PROBE_BYTES; length++) {
            byte[] padded = Arrays.copyOf(toKey(bad), length);
            if (Arrays.compareUnsigned(padded, key) > 0 && canSeek(padded)) {
                return keyAt(padded);
            }
        }
        return good.equals(LAST) ? null : keyAt(toKey(good));
    }

    private byte @Nullable [] keyAt(byte[] probe) {
        try (RocksIterator cursor = newCursor()) {
            cursor.seek(probe);
            return cursor.isValid() ? cursor.key() : null;
        }
    }

    private boolean canSeek(byte[] probe) {
        try (RocksIterator cursor = newCursor()) {
            cursor.seek(probe);
            cursor.status();
            return true;
        } catch (RocksDBException e) {
            return false;
        }
    }

    /** Without its trailing zeros, which would put it after the short key that it stands for. */
    private static byte[] toKey(BigInteger probe) {
        byte[] padded = probe.setBit(Byte.SIZE * PROBE_BYTES).toByteArray();
        return Arrays.copyOfRange(padded, 1, padded.length - probe.getLowestSetBit() / Byte.SIZE);
    }

    private RocksIterator newCursor() {
        return database.rocks().newIterator(database.family(table), database.tuning().uncached);
    }
}
