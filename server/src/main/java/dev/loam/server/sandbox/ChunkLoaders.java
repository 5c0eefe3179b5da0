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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A chunk loader keeps its column ticking for as long as it stands. An owner who may travel can link it to another world, where it
 * keeps the same column loaded for those who travel there. The column knows whose its loaders are, and their links.
 */
final class ChunkLoaders {
    /** So that a client can show which columns are kept. */
    private static final Key<Long> COUNT = Key.ofLong("sandbox:loaders").shared();

    private static final String OPERATOR = "";

    private final int loader;
    private final int perPlayer;
    private final String home;

    private ChunkLoaders(Setup setup, int perPlayer) {
        this.perPlayer = perPlayer;
        loader = setup.blockId("chunk_loader");
        home = setup.worldName();
    }

    static void addTo(Setup setup, int perPlayer) {
        ChunkLoaders loaders = new ChunkLoaders(setup, perPlayer);
        setup.beforeEdit((world, player, at, block) -> {
            if (block == loaders.loader) {
                loaders.add(world, player, at);
            }
        });
        setup.block("chunk_loader").onRemoved((world, at) -> {
            if (world.block(at) != loaders.loader) {
                loaders.remove(world, at);
            }
        });
        setup.onRequest("sandbox:link", loaders::link);
    }

    private void add(GameWorld world, @Nullable Player player, BlockPos at) {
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

    /** The payload is {@code WORLD X Y Z}. Naming this world takes the link away. */
    private void link(GameWorld world, Player player, byte[] payload) {
        String[] words = Builders.text(payload).split(" ", 2);
        String target = words[0].equals(home) ? home : Builders.requireWorld(world, player, words[0]);
        BlockPos at = Builders.reach(world, player, words.length > 1 ? words[1] : "");
        ColumnPos column = at.chunk().column();
        if (!world.data(column).get(owner(at)).equals(Optional.of(player.name()))) {
            throw new Refusal("you have no chunk loader at " + at);
        }
        unlink(world, at);
        if (!target.equals(home)) {
            world.addTicketIn(target, column, labelAbroad(at), 0, GameWorld.TicketMode.LOAD_ONLY);
            world.data(column).set(linked(at), target);
        }
    }

    private void unlink(GameWorld world, BlockPos at) {
        ColumnPos column = at.chunk().column();
        world.data(column)
                .get(linked(at))
                .filter(world.worldNames()::contains)
                .ifPresent(target -> world.removeTicketIn(target, column, labelAbroad(at)));
        world.data(column).remove(linked(at));
    }

    private void remove(GameWorld world, BlockPos at) {
        unlink(world, at);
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
        return Key.ofString("sandbox:loader/" + spot(at));
    }

    private static Key<String> linked(BlockPos at) {
        return Key.ofString("sandbox:link/" + spot(at));
    }

    private static String label(BlockPos at) {
        return "loader " + spot(at);
    }

    private String labelAbroad(BlockPos at) {
        return home + "/" + spot(at);
    }

    /** Where it is within its column. */
    private static String spot(BlockPos at) {
        return Math.floorMod(at.x(), ChunkPos.SIZE) + "," + at.y() + "," + Math.floorMod(at.z(), ChunkPos.SIZE);
    }
}
