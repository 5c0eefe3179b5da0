package dev.loam.server.world;

import org.jspecify.annotations.Nullable;

/**
 * A world's numbers as of its latest tick.
 *
 * @param residentChunks cached ones included, as in {@code residentBytes}
 * @param neededBytes the memory that cannot be had back without shrinking views
 * @param viewRadius the largest load radius that players get now, in chunks
 * @param storageFailure why the latest write failed, or null if it did not
 */
public record WorldStatus(
        long ticks,
        int players,
        long residentChunks,
        long residentBytes,
        long cachedBytes,
        long queuedChunks,
        int dirtyChunks,
        int tickets,
        int inboxTasks,
        long uncommittedChanges,
        long journalBytes,
        double oldestUnsavedEditSeconds,
        long neededBytes,
        long budgetBytes,
        int viewRadius,
        boolean shortOfMemory,
        @Nullable String storageFailure) {}
