package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.server.api.Data;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.api.Player;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import org.jspecify.annotations.Nullable;

/** A chunk loader keeps its column ticking for as long as it stands. The column knows whose its loaders are. */
final class ChunkLoaders {
    /** So that a client can show which columns are kept. */
    private static final Key<Long> COUNT = Key.ofLong("sandbox:loaders").shared();

    private static final String OPERATOR = "";

    private ChunkLoaders() {}

    static void addTo(Setup setup, int perPlayer) {
        int loader = setup.blockId("chunk_loader");
        setup.beforeEdit((world, player, at, block) -> {
            if (block == loader) {
                add(world, player, at, perPlayer);
            }
        });
        setup.block("chunk_loader").onRemoved((world, at) -> {
            if (world.block(at) != loader) {
                remove(world, at);
            }
        });
    }

    private static void add(GameWorld world, @Nullable Player player, BlockPos at, int perPlayer) {
        ColumnPos column = at.chunk().column();
        Data data = world.data(column);
        if (!world.addTicket(column, label(at), 0, GameWorld.TicketMode.TICK)) {
            throw new Refusal("the world has all the chunk loaders that it takes");
        }
        if (data.get(owner(at)).isEmpty()) {
            if (player != null) {
                if (Counts.get(world.data(), owned(player.name())) >= perPlayer) {
                    throw new Refusal("a player may have " + perPlayer + " chunk loaders");
                }
                Counts.add(world.data(), owned(player.name()), 1);
            }
            data.set(owner(at), player == null ? OPERATOR : player.name());
            Counts.add(data, COUNT, 1);
        }
    }

    private static void remove(GameWorld world, BlockPos at) {
        Data data = world.data(at.chunk().column());
        world.removeTicket(at.chunk().column(), label(at));
        data.get(owner(at)).ifPresent(owner -> {
            Counts.add(world.data(), owned(owner), -1);
            data.remove(owner(at));
            Counts.add(data, COUNT, -1);
        });
    }

    private static Key<Long> owned(String player) {
        return Key.ofLong(Builders.keyName("loaders", player));
    }

    private static Key<String> owner(BlockPos at) {
        return Key.ofString("sandbox:" + label(at).replace(' ', '/'));
    }

    /** Where it is within its column. */
    private static String label(BlockPos at) {
        return "loader " + Math.floorMod(at.x(), ChunkPos.SIZE) + "," + at.y() + ","
                + Math.floorMod(at.z(), ChunkPos.SIZE);
    }
}
