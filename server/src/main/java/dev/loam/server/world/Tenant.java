package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;

/** Hears of chunks coming into memory and leaving it. */
public interface Tenant {
    default void loaded(ChunkPos pos, PublishedChunk chunk) {}

    /** Somebody has taken hold of chunks that were in memory already. */
    default void held(PagePos page, long slots) {}

    /** The chunks are about to leave. Those that this call holds or writes to do not. */
    default void unloading(PagePos page, long slots) {}

    default void unloaded(PagePos page, long slots) {}
}
