package dev.loam.server.api;

import java.util.Optional;

/**
 * The values of one world, player, column, chunk, block or entity, for use inside a callback. They reach the disk with
 * the tick's blocks.
 */
public interface Data {
    <T> Optional<T> get(Key<T> key);

    /** Throws {@link IllegalStateException} for a value of over 64 KiB, or past the limit of whatever holds it. */
    <T> void set(Key<T> key, T value);

    void remove(Key<?> key);
}
