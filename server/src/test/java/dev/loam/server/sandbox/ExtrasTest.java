package dev.loam.server.sandbox;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.protocol.v1.EditResult.Status.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Key;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The sandbox's generator, messages, names, switches and optional rules. */
class ExtrasTest {
    private static final BlockPos HOME = new BlockPos(16, 0, 16);

    @Test
    void aWorldOfIslandsHasGroundUnderItsSpawnAndGapsAndStoresNothing() {
        Env env = new Env("world.generator=islands");
        BlockPos spawn = env.join("ann").position().block();

        assertThat(Stream.of(0, -1, -2, -5, -20).map(y -> env.block(spawn.plus(0, y, 0))))
                .containsExactly(0, env.id("grass"), env.id("dirt"), env.id("stone"), 0);
        assertThat(IntStream.range(1, 20).map(x -> env.block(spawn.plus(32L * x, -1, 0))))
                .containsOnly(0, env.id("grass"));
        env.stop();
        assertThat(env.store.keys(Table.CHUNK)).isEmpty();
    }

    /** If this fails, keep the old output, and give the new one a new version. */
    @Test
    void versionOneOfTheIslandsKeepsItsOutput() {
        Env env = new Env("world.generator=islands", "world.seed=-7");
        MockClient ann = env.join("ann");
        List<Integer> hashes = new ArrayList<>();
        for (int i = 0; i < 60; i += 5) {
            ann.teleport(new BlockPos(-1L << i, 0, 1L << i));
            env.ticks(2);
            ChunkPos below = ann.position().block().chunk().plus(0, -1, 0);
            hashes.add(Arrays.hashCode(ann.chunks.voxels(below)));
            hashes.add(Arrays.hashCode(ann.chunks.voxels(below.plus(1, 0, 0))));
        }
        assertThat(hashes.stream().distinct()).hasSizeGreaterThan(3);
        assertThat(hashes.hashCode()).isEqualTo(-1544694398);
    }

    @Test
    void aPlayerIsGreetedGetsAReceiptAndCanAskWhatIsInMemory() {
        Env env = TestModule.env(setup -> {}, "game.sandbox.greeting=Hello");
        MockClient ann = env.join("ann", HOME.plus(5000, 0, 0));
        env.ticks(2);
        ann.teleport(HOME);
        env.place("chest", HOME);
        env.ticks(3);

        env.await(ann.ask("sandbox:deposit", " 16 0  16 30\r\n"));
        env.await(ann.ask("sandbox:census", ""));

        Set<ChunkPos> view = ann.sphere(ann.radii().getLoadRadius());
        assertThat(ann.takeMessages())
                .filteredOn(ServerMessage::hasGameMessage)
                .map(message -> message.getGameMessage().getPayload().toStringUtf8())
                .containsExactly(
                        "Hello",
                        "chest 30, purse 70",
                        env.status().residentChunks() + " chunks in "
                                + view.stream().map(ChunkPos::column).distinct().count() + " columns");
    }

    @Test
    void aChunkKeepsItsNameUntilItIsTakenAway() {
        Env env = new Env();
        MockClient ann = env.join("ann", HOME);
        Supplier<Optional<String>> name =
                () -> env.ask(world -> world.data(HOME.chunk()).get(Key.ofString("sandbox:name")));

        assertThat(env.await(ann.ask("sandbox:name", "Mill pond"))).isEqualTo(COMMITTED);
        assertThat(env.await(ann.ask("sandbox:name", "x".repeat(65)))).isEqualTo(REFUSED);
        assertThat(env.await(ann.ask("sandbox:name", "a" + Character.toString(0x202E) + "b")))
                .isEqualTo(REFUSED);
        assertThat(name.get()).contains("Mill pond");
        env.await(ann.ask("sandbox:name", ""));
        assertThat(name.get()).isEmpty();
    }

    @Test
    void aClockThatIsSwitchedOffLeavesItsLampDarkUntilItIsSwitchedOn() {
        Env env = new Env("game.sandbox.clock_ticks=5");
        MockClient ann = env.join("ann", HOME);
        BlockPos lamp = HOME.plus(1, 0, 0);
        env.place("clock", HOME);
        env.place("lamp", lamp);
        env.runUntil(() -> env.block(lamp) == env.id("lamp_on"));

        assertThat(env.await(ann.ask("sandbox:switch", "17 0 16"))).isEqualTo(REFUSED);
        assertThat(env.await(ann.ask("sandbox:switch", "16 0 16"))).isEqualTo(COMMITTED);
        env.ticks(4);
        long updates = env.count("loam.game.events", "event", "update_run");
        env.ticks(20);
        assertThat(env.count("loam.game.events", "event", "update_run")).isEqualTo(updates);
        assertThat(env.block(lamp)).isEqualTo(env.id("lamp"));

        env.await(ann.ask("sandbox:switch", "16 0 16"));
        env.runUntil(() -> env.block(lamp) == env.id("lamp_on"));
    }

    @Test
    void waterThatWasUncoveredWhileItsChunkWasAwayFlowsAsSoonAsItIsBack() {
        Env env = TestModule.env(setup -> {});
        BlockPos water = new BlockPos(32, -10, 16);
        BlockPos hole = water.plus(-1, 0, 0);
        env.place("water", water);
        env.hold(1, false);
        env.ticks(10);
        env.release(1);
        env.runUntilUnloaded();
        env.place("air", hole);

        env.hold(0, false);
        env.hold(1, false);
        env.ticks(2);

        assertThat(env.block(hole)).isEqualTo(env.id("water_7"));
    }

    @Test
    void withSolidBlocksAMoveIntoTheGroundIsSentBack() {
        Env env = new Env("game.sandbox.solid_blocks=true");
        MockClient ann = env.join("ann", HOME);

        ann.teleport(HOME.plus(1, 0, 0));
        env.tick();
        assertThat(ann.corrections()).isZero();
        ann.teleport(HOME.plus(1, -1, 0));
        env.tick();
        assertThat(ann.corrections()).isOne();
    }
}
