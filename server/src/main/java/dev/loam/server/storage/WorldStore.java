package dev.loam.server.storage;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where records live, as ordered keys and bytes. Thread-safe. */
public interface WorldStore {
    /** The value under each key, or null where the store is sure that there is none. */
    List<byte @Nullable []> read(Table table, List<byte[]> keys) throws StorageException;

    /**
     * Makes all the writes or none, and returns once they would survive a loss of power. After an exception either
     * may have happened, and the same writes may be tried again.
     */
    void write(List<Write> writes) throws StorageException;

    /**
     * For records that can be made again, while nothing else writes. A crash or an exception may lose any that were
     * written since the last {@link #sync}, but never a part of one.
     */
    default void writeUnsynced(List<Write> writes) throws StorageException {
        write(writes);
    }

    /** Returns once all unsynced writes would survive a loss of power. */
    default void sync() throws StorageException {}

    /** Stands in for a write of nothing: throws if the store is shared, and no longer this writer's for certain. */
    default void confirm() throws StorageException {}

    /** Visits the keys that start with a prefix, in unsigned byte order. */
    void scan(Table table, byte[] prefix, Visitor visitor) throws StorageException;

    /** Visits a whole table. A store that can find its own files damaged reports each such stretch and goes on. */
    default void scanPastDamage(Table table, Visitor visitor, Consumer<Gap> gaps) throws StorageException {
        scan(table, new byte[0], visitor);
    }

    /** What cannot be read, between two keys that can. Null stands for an end of the table. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Gap(byte @Nullable [] after, byte @Nullable [] before, String cause) {}

    /** Receives the records of a scan. */
    @FunctionalInterface
    interface Visitor {
        void visit(byte[] key, byte[] value) throws StorageException;
    }
}
