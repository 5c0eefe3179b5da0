package dev.loam.server.world;

/** The life of a chunk in memory. Unsaved changes count as a holder, so a dirty chunk never reaches CACHED. */
enum ChunkState {
    ABSENT,
    /** Held, and waiting for its turn to load. */
    QUEUED,
    /** With a worker. Only that worker's result ends this state, so no late result can replace newer voxels. */
    LOADING,
    /** In memory and held. */
    RESIDENT,
    /** In memory with no holder, and waiting for its turn to unload. */
    CACHED;

    boolean canBecome(ChunkState next) {
        return switch (this) {
            case ABSENT -> next == QUEUED;
            case QUEUED -> next == LOADING || next == ABSENT;
            case LOADING -> next == RESIDENT || next == CACHED || next == ABSENT;
            case RESIDENT -> next == CACHED;
            case CACHED -> next == RESIDENT || next == ABSENT;
        };
    }
}
