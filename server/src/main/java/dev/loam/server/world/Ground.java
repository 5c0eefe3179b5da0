package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.server.storage.ChunkSource;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.storage.format.StoredTicket;
import dev.loam.server.storage.format.StoredWorld;
import dev.loam.server.world.game.Rulebook;
import java.util.List;

/** The stored world that a running one stands on. Its journal must have been recovered. */
public record Ground(
        StoredWorld pinned,
        BlockPos spawn,
        WorldRecords records,
        ChunkSource chunks,
        List<StoredTicket> tickets,
        Rulebook rules,
        List<StoredEntry> state) {}
