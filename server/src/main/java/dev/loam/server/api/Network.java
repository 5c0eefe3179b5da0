package dev.loam.server.api;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import java.util.List;
import java.util.Set;

/**
 * Connected blocks that touch face to face, as they were when asked for, and for use inside a callback. It is the same
 * object until they change, or a chunk beside them loads or unloads. Each call makes its set or list anew.
 */
public interface Network {
    Set<ChunkPos> chunks();

    List<BlockPos> blocks();

    /** How many blocks it has. */
    int size();

    /** False if it borders a chunk that is not loaded, in which it may go on. */
    boolean isWhole();
}
