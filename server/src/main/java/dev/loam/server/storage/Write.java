package dev.loam.server.storage;

import org.jspecify.annotations.Nullable;

/** Puts a value under a key, or deletes the key if the value is null. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copies would be paid for on every commit.
public record Write(Table table, byte[] key, byte @Nullable [] value) {
    public static Write delete(Table table, byte[] key) {
        return new Write(table, key, null);
    }
}
