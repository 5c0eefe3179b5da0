package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Network;
import dev.loam.server.api.Refusal;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.TestModule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NetworksTest {
    private static final String KIND = "test:pipe";

    @Test
    void oneEditRemovesAChunkFullOfConnections() {
        Env plain = TestModule.env(setup -> {});
        BlockPos[] all = IntStream.range(0, ChunkPos.VOLUME)
                .mapToObj(new ChunkPos(0, 0, 0)::block)
                .toArray(BlockPos[]::new);
        plain.hold(0, true);
        for (int i = 0; i < 17; i++) {
            String kind = "test:" + i;
            plain.act(world -> List.of(all).forEach(at -> world.connect(kind, at)));
        }
        plain.place("stone", all);
        plain.crash();
        plain.start();
        plain.tick();
        assertThat(plain.<Integer>ask(world -> world.connections("test:16", all[0].chunk())))
                .isZero();
    }

    @Test
    void networksMatchAFloodFillThroughChangesUndoesAndCrashes() {
        Env env = TestModule.env(setup -> {});
        env.hold(0, true);
        env.hold(-1, true);
        Random random = new Random(1);
        Set<BlockPos> connected = new HashSet<>();
        Supplier<BlockPos> anywhere =
                () -> new BlockPos(random.nextInt(-3, 3), random.nextInt(-3, 3), random.nextInt(1, 3));
        for (int step = 0; step < 600; step++) {
            BlockPos at = anywhere.get();
            boolean connect = random.nextBoolean();
            boolean fails = random.nextInt(5) == 0;
            CompletableFuture<Boolean> done = env.admin().call(world -> {
                if (connect) {
                    world.connect(KIND, at);
                } else {
                    world.disconnect(KIND, at);
                }
                world.network(KIND, at);
                if (fails) {
                    throw new Refusal("no");
                }
                return connect ? connected.add(at) : connected.remove(at);
            });
            env.runUntil(done::isDone);
            if (step % 100 == 99) {
                env.crash();
                env.start();
                env.tick();
            }
            BlockPos asked = anywhere.get();
            List<BlockPos> found = env.ask(
                    world -> world.network(KIND, asked).map(Network::blocks).orElse(List.of()));
            assertThat(found).containsExactlyInAnyOrderElementsOf(flood(connected, asked));
        }
    }

    @Test
    void aNetworkRunsAsOneWhileAnyOfItIsInRangeAndThenUnloads() {
        Env env = line();
        env.hold(0, false);
        env.runUntil(() -> !active(env).isEmpty());
        assertThat(active(env)).containsExactly(0, 1, 2, 3, 4);
        assertThat(env.<Set<ChunkPos>>ask(
                        world -> world.network(KIND, at(0)).orElseThrow().chunks()))
                .hasSize(5);
        assertThat(env.await(env.admin().why(at(100).chunk())).game()).contains("a network that is in range");

        env.place("stone", at(64));
        env.tick();
        assertThat(active(env)).as("after a cut").containsExactly(0, 1);
        env.release(0);
        env.runUntilUnloaded();
    }

    @Test
    void aNetworkPastTheLimitRunsOnlyWhereItIsInRangeAndStaysThatWay() {
        Env env = line("simulation.max_network_chunks=3");
        env.hold(0, false);
        env.ticks(30);
        long loads = env.count("loam.chunk.loads", "source", "disk");
        env.ticks(100);
        assertThat(active(env)).containsExactly(0);
        assertThat(env.count("loam.chunk.loads", "source", "disk")).isEqualTo(loads);
        assertThat(env.<Boolean>ask(
                        world -> world.network(KIND, at(0)).orElseThrow().isWhole()))
                .isFalse();
    }

    @Test
    void networksMatchAFloodFillAfterEachOfManyChangesAndAnOldAnswerStaysAsItWas() {
        Env env = TestModule.env(setup -> {});
        env.hold(0, true);
        env.hold(-1, true);
        Random random = new Random(2);
        Set<BlockPos> connected = new HashSet<>();
        Supplier<BlockPos> anywhere =
                () -> new BlockPos(random.nextInt(-4, 4), random.nextInt(-4, 4), random.nextInt(0, 2));
        env.act(world -> {
            for (int step = 0; step < 3000; step++) {
                BlockPos asked = anywhere.get();
                Set<BlockPos> expected = Set.copyOf(flood(connected, asked));
                Optional<Network> found = world.network(KIND, asked);
                BlockPos at = anywhere.get();
                if (connected.add(at)) {
                    world.connect(KIND, at);
                } else {
                    connected.remove(at);
                    world.disconnect(KIND, at);
                }
                assertThat(found.map(Network::size).orElse(0)).isEqualTo(expected.size());
                assertThat(Set.copyOf(found.map(Network::blocks).orElse(List.of())))
                        .isEqualTo(expected);
            }
        });
    }

    @Test
    void aLargePieceJoinsOnlyWhatItTouchesInTheNextChunk() {
        Env env = TestModule.env(setup -> {});
        env.hold(0, true);
        env.hold(1, true);
        env.act(world -> {
            IntStream.range(0, 2048).forEach(i -> world.connect(KIND, new ChunkPos(0, 0, 0).block(i)));
            List.of(new BlockPos(32, 1, 7), at(31), at(32)).forEach(at -> world.connect(KIND, at));
            assertThat(world.network(KIND, new BlockPos(0, 0, 0)).map(Network::size))
                    .contains(2049);
        });
    }

    @Test
    void aNetworkThatTakesSeveralTicksToSettleStillStartsAndStopsAsOne() {
        Env env = TestModule.env(setup -> setup.block("pipe").onPlaced((world, at) -> world.connect(KIND, at)));
        int chunks = 300;
        LongSupplier active = () -> env.ask(world -> IntStream.range(0, chunks)
                .filter(x -> world.isActive(new ChunkPos(x, 0, 0)))
                .count());
        env.place(
                "pipe",
                IntStream.range(0, 32 * chunks).mapToObj(NetworksTest::at).toArray(BlockPos[]::new));
        env.hold(0, false);
        env.runUntil(() -> active.getAsLong() > 0);
        assertThat(active.getAsLong()).isEqualTo(chunks);

        env.place("stone", at(64));
        env.runUntil(() -> active.getAsLong() < chunks);
        assertThat(active.getAsLong()).isEqualTo(2);
    }

    /** A pipe through five chunks, none of which is loaded. */
    private static Env line(String... settings) {
        Env env =
                TestModule.env(setup -> setup.block("pipe").onPlaced((world, at) -> world.connect(KIND, at)), settings);
        env.place("pipe", IntStream.range(0, 150).mapToObj(NetworksTest::at).toArray(BlockPos[]::new));
        env.tick();
        env.runUntilUnloaded();
        return env;
    }

    private static BlockPos at(int x) {
        return new BlockPos(x, 5, 5);
    }

    private static List<Integer> active(Env env) {
        return env.ask(world -> IntStream.range(-1, 7)
                .filter(x -> world.isActive(new ChunkPos(x, 0, 0)))
                .boxed()
                .toList());
    }

    private static List<BlockPos> flood(Set<BlockPos> connected, BlockPos start) {
        List<BlockPos> found = new ArrayList<>(connected.contains(start) ? List.of(start) : List.of());
        for (int i = 0; i < found.size(); i++) {
            for (BlockPos other : connected) {
                if (other.distanceSquared(found.get(i)) == 1 && !found.contains(other)) {
                    found.add(other);
                }
            }
        }
        return found;
    }
}
