package dev.loam.server.api;

/**
 * What becomes of an update that one block's update schedules, or wakes, in a chunk that is not active. An update that
 * reads or writes a chunk that is not even loaded cannot go on: it is dropped under {@link #DROP}, and otherwise halts.
 */
public enum BorderPolicy {
    /** It waits on disk, and is delivered when that chunk becomes active. */
    DEFER,
    /** The same, and the chunk is loaded and active for five seconds, up to {@code updates.max_cascade} in a row. */
    LOAD,
    /** It is forgotten. */
    DROP,
    /** The update that caused it is undone, and runs again when that chunk becomes active. */
    HALT
}
