package dev.loam.server.api;

import java.util.Optional;

/** The values of one world, player, column, chunk, block or entity. They reach the disk with the tick's blocks. */
public interface Data {
    <T> Optional<T> get(Key<T> key);

    /** Throws {@link IllegalStateException} past a limit of size. */
    <T> void set(Key<T> key, T value);

    void remove(Key<?> key);
}
