package dev.loam.server.storage;

/** How the read of one record ended. Only {@link Absent} may be taken to mean that there is nothing. */
public sealed interface Read<T> {
    record Found<T>(T value) implements Read<T> {}

    record Absent<T>() implements Read<T> {}

    /** It may work next time. */
    record Failed<T>(String cause) implements Read<T> {}

    record Corrupt<T>(String cause) implements Read<T> {}
}
