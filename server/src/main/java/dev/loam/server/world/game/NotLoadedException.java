package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;

/** A callback has touched a chunk that is not in memory. For an update that is routine, so it has no stack trace. */
final class NotLoadedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient ChunkPos chunk;

    NotLoadedException(ChunkPos chunk) {
        super((Columns.isData(chunk) ? chunk.column() : chunk) + " is not loaded", null, false, false);
        this.chunk = chunk;
    }
}
