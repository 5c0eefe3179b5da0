package dev.loam.bench.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.embed.StartException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a call of the API costs when it is made many times in one place, and when it is made ten times as often. */
final class GrowthBench {
    private static final ChunkPos CHUNK = new ChunkPos(0, 0, 0);
    private static final String PIPE = "pipe";
    private static final int ROUNDS = 3;

    private static final List<Case> CASES = List.of(
            new Case("data on a chunk's blocks", 1000, (world, i) -> {
                world.data(CHUNK.block(i)).set(key(0), 1L);
                return world.data(CHUNK.block(i)).get(key(0)).isPresent();
            }),
            new Case("a column's keys, one in ten shared", 1000, (world, i) -> {
                world.data(CHUNK.column()).set(i % 10 == 0 ? key(i).shared() : key(i), 1L);
                return world.data(CHUNK.column()).get(key(i)).isPresent();
            }),
            new Case(
                    "entities in a chunk",
                    400,
                    (world, i) -> world.spawn(PIPE, Position.standingIn(CHUNK.block(i)))
                            .moveTo(Position.standingIn(CHUNK.block(i + 1)))),
            new Case("updates in a chunk, each with its own delay", 3000, (world, i) -> {
                world.setBlock(CHUNK.block(i), world.block(CHUNK.block(ChunkPos.VOLUME - 1)));
                world.schedule(CHUNK.block(i), 1000 + i);
                return world.block(CHUNK.block(i)) > 1;
            }),
            new Case(
                    "tickets",
                    900,
                    (world, i) -> world.addTicket(new ColumnPos(i % 3, 0), "t" + i, 0, GameWorld.TicketMode.TICK)),
            network("a solid network", 3000, CHUNK::block),
            network("a checkerboard of networks", 1600, i -> CHUNK.block(2 * i + (i / 16 + i / 512) % 2)),
            network("a network of rows through ten chunks", 1000, i -> new BlockPos(i % 300, i / 300 % 32, i / 9600)));

    /** The call answers whether it had its effect. */
    private record Case(String name, int calls, BiPredicate<GameWorld, Integer> call) {}

    private GrowthBench() {}

    static void run(Path scratch) throws StartException {
        int worlds = 0;
        for (Case each : CASES) {
            double[] micros = {Double.MAX_VALUE, Double.MAX_VALUE};
            for (int i = 0; i < 2 * ROUNDS; i++) {
                int calls = i % 2 == 0 ? 10 * each.calls : each.calls;
                double millis = millis(scratch.resolve("growth" + worlds++), each, calls);
                micros[i % 2] = Math.min(micros[i % 2], 1e3 * millis / calls);
            }
            GameBench.report(
                    "%s: %.1f us each for %,d, and %.1f for %,d",
                    each.name, micros[1], each.calls, micros[0], 10 * each.calls);
        }
    }

    /** The calls are one callback, and its commit counts. */
    private static double millis(Path data, Case each, int calls) throws StartException {
        try (SteppedWorld world = new SteppedWorld(
                data,
                setup -> {
                    setup.block(PIPE);
                    setup.entity(PIPE, (game, entity) -> {});
                },
                "world.generator=flat",
                "world.min_y=-32",
                "world.max_y=31",
                "tickets.columns_per_module=10000")) {
            world.hold(10);
            world.place(PIPE, List.of(CHUNK.block(ChunkPos.VOLUME - 1)));
            world.ticks(2);
            CompletableFuture<Boolean> done =
                    world.call(game -> IntStream.range(0, calls).allMatch(i -> each.call.test(game, i)));
            double millis = world.tick();
            GameBench.require(done.getNow(false), each.name, calls);
            return millis;
        }
    }

    /** Asks for the network after each block, as a game that limits their size would. */
    private static Case network(String name, int calls, IntFunction<BlockPos> place) {
        return new Case(name, calls, (world, i) -> {
            world.connect(PIPE, place.apply(i));
            return world.network(PIPE, place.apply(i)).isPresent();
        });
    }

    private static Key<Long> key(int number) {
        return Key.ofLong("k" + number);
    }
}
