package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;

/** A chunk loader keeps its column ticking for as long as it stands. */
final class ChunkLoaders {
    private ChunkLoaders() {}

    static void addTo(Setup setup) {
        int loader = setup.blockId("chunk_loader");
        setup.beforeEdit((world, player, at, block) -> {
            if (block == loader && !world.addTicket(at.chunk().column(), label(at), 0, GameWorld.TicketMode.TICK)) {
                throw new Refusal("the world has all the chunk loaders that it takes");
            }
        });
        setup.block("chunk_loader").onRemoved((world, at) -> {
            if (world.block(at) != loader) {
                world.removeTicket(at.chunk().column(), label(at));
            }
        });
    }

    /** Where it is within its column. */
    private static String label(BlockPos at) {
        return "loader " + Math.floorMod(at.x(), ChunkPos.SIZE) + "," + at.y() + ","
                + Math.floorMod(at.z(), ChunkPos.SIZE);
    }
}
