package dev.loam.server.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.api.Key;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Table;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SandboxTest {
    private static final Key<Long> COINS = Key.ofLong("sandbox:coins");
    private static final BlockPos HOME = new BlockPos(16, 0, 16);

    @Test
    void exploringStoresNothingAndRunsNothing() {
        Env env = new Env("world.generator=hills");
        MockClient ann = env.join("ann");
        for (int i = 0; i < 10; i++) {
            ann.teleport(ann.position().plus(70, 0, 0));
            env.ticks(3);
        }
        env.stop();
        assertThat(Stream.of(Table.CHUNK, Table.JOURNAL, Table.STATE))
                .allMatch(table -> env.store.keys(table).isEmpty());
        assertThat(env.count("loam.game.events", "event", "update_run")).isZero();
    }

    @Test
    void sandFallsThroughAChunkBorderWhenItsSupportGoes() {
        Env env = new Env();
        MockClient ann = env.join("ann", HOME);
        env.place("stone", HOME.plus(0, 35, 0));
        env.place("sand", HOME.plus(0, 36, 0), HOME.plus(0, 37, 0));
        env.ticks(10);
        assertThat(env.block(HOME.plus(0, 36, 0))).isEqualTo(env.id("sand"));
        env.place("air", HOME.plus(0, 35, 0));
        env.ticks(100);
        assertThat(IntStream.range(0, 40).filter(y -> ann.chunks.block(HOME.plus(0, y, 0)) != 0))
                .containsExactly(0, 1);
    }

    @Test
    void waterFallsSpreadsComesToRestAndDriesUp() {
        Env env = TestModule.env(setup -> {});
        MockClient ann = env.join("ann", HOME);
        BlockPos pool = new BlockPos(30, 0, 30);
        env.place("water", pool.plus(0, 3, 0));
        env.ticks(100);
        assertThat(ann.chunks.block(pool.plus(3, 0, 3))).isEqualTo(env.id("water_1"));
        assertThat(ann.chunks.block(pool.plus(7, 0, 0))).isZero();
        assertThat(env.status().dirtyChunks()).isZero();
        env.place("stone", pool.plus(0, 3, 0));
        env.ticks(200);
        assertThat(IntStream.range(-8, 9).map(x -> ann.chunks.block(pool.plus(x, 0, 0))))
                .containsOnly(0);
    }

    @Test
    void aClockBlinksALampFarOutOfRangeUntilTheWireIsCutAndThenAllUnloads() {
        Env env = TestModule.env(setup -> {}, "game.sandbox.clock_ticks=5");
        BlockPos lamp = HOME.plus(100, 0, 0);
        env.place("clock", HOME);
        env.place(
                "wire",
                IntStream.range(1, 100).mapToObj(x -> HOME.plus(x, 0, 0)).toArray(BlockPos[]::new));
        env.place("lamp", lamp);
        env.runUntilUnloaded();
        for (int visit = 0; visit < 2; visit++) {
            env.hold(0, false);
            env.ticks(10);
            assertThat(blinks(env, lamp, 50)).isEqualTo(10);
            env.release(0);
            env.runUntilUnloaded();
        }
        env.hold(0, false);
        env.runUntil(() -> env.block(lamp) == env.id("lamp_on"));
        env.hold(3, false);
        env.place("air", HOME.plus(50, 0, 0));
        env.ticks(3);
        assertThat(blinks(env, lamp, 20)).isZero();
        assertThat(env.block(lamp)).isEqualTo(env.id("lamp"));
    }

    @Test
    void aChunkLoaderTicksItsColumnAfterARestartWithNobodyThere() {
        Env env = TestModule.env(setup -> {}, "tickets.columns_per_module=1");
        MockClient ann = env.join("ann", HOME);
        BlockPos clock = HOME.plus(2, 0, 0);
        int loader = env.id("chunk_loader");
        assertThat(env.await(ann.edit(MockClient.set(HOME, loader), MockClient.set(clock, env.id("clock")))))
                .isEqualTo(EditResult.Status.COMMITTED);
        assertThat(env.await(ann.edit(MockClient.set(HOME.plus(20, 0, 0), loader))))
                .as("past the quota")
                .isEqualTo(EditResult.Status.REFUSED);
        env.crash();
        env.start();
        assertThat(blinks(env, clock, 45)).isEqualTo(4);
        env.place("air", HOME);
        env.runUntilUnloaded();
        assertThat(env.store.keys(Table.TICKET)).isEmpty();
    }

    @Test
    void aChestTakesCoinsFromAPurseAndCannotBeBrokenUntilItIsEmpty() {
        Env env = new Env();
        MockClient ann = env.join("ann", HOME);
        env.place("chest", HOME);
        assertThat(env.await(ann.ask("sandbox:deposit", "16 0 16 70"))).isEqualTo(EditResult.Status.COMMITTED);
        env.crash();
        env.start();
        MockClient back = env.join("ann");
        assertThat(back.chunks.data(HOME, COINS)).contains(70L);
        for (String bad : List.of("16 0 16 31", "16 0 16 -71", "17 0 16 1", "999999999999999999 0 0 1", "much")) {
            assertThat(env.await(back.ask("sandbox:deposit", bad))).isEqualTo(EditResult.Status.REFUSED);
        }
        assertThat(env.await(back.edit(MockClient.set(HOME, 0)))).isEqualTo(EditResult.Status.REFUSED);
        assertThat(env.await(back.ask("sandbox:deposit", "16 0 16 -70"))).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(env.await(back.edit(MockClient.set(HOME, 0)))).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(back.chunks.data(HOME, COINS)).isEmpty();
        assertThat(env.count("loam.game.events", "event", "callback_failed")).isZero();
    }

    @Test
    void aCreatureComesOnRequestAndWandersOnTheGround() {
        Env env = new Env("game.sandbox.max_creatures=1");
        MockClient ann = env.join("ann", HOME.plus(0, 3, 0));
        assertThat(env.await(ann.ask("sandbox:spawn", ""))).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(env.await(ann.ask("sandbox:spawn", ""))).isEqualTo(EditResult.Status.REFUSED);
        env.ticks(100);
        assertThat(ann.crowd.seen().values())
                .singleElement()
                .matches(at -> at.block().y() == 0 && !at.block().equals(HOME));
        assertThat(env.await(ann.ask("sandbox:dismiss", ""))).isEqualTo(EditResult.Status.COMMITTED);
        env.ticks(2);
        assertThat(ann.crowd.seen()).isEmpty();
    }

    @Test
    void smallEditsToAChunkFullOfFallingSandGetNobodyRefused() {
        Env env = new Env();
        MockClient ann = env.join("ann", HOME);
        MockClient bob = env.join("bob", HOME);
        ChunkPos chunk = HOME.chunk();
        var unused = ann.edit(IntStream.range(0, ChunkPos.VOLUME)
                .mapToObj(index -> MockClient.set(chunk.block(index), env.id("sand")))
                .toArray(BlockChange[]::new));
        for (int index = 0; index < 600; index++) {
            unused = ann.edit(MockClient.set(chunk.block(index), env.id("stone")));
        }
        assertThat(env.await(bob.edit(MockClient.set(HOME.plus(20, 0, 0), env.id("stone")))))
                .isEqualTo(EditResult.Status.COMMITTED);
    }

    @Test
    void aPlayerWhoseRecordIsDamagedCannotMintCoins() {
        Env env = new Env();
        env.join("ann", HOME);
        env.place("chest", HOME);
        env.stop();
        env.store.corrupt(Table.PLAYER, env.store.keys(Table.PLAYER).get(0));
        env.start();
        assertThat(env.await(env.join("ann", HOME).ask("sandbox:deposit", "16 0 16 100")))
                .isEqualTo(EditResult.Status.REFUSED);
    }

    @Test
    void onlySoManyClocksInAChunkRun() {
        Env env = TestModule.env(setup -> {});
        env.hold(0, false);
        env.place(
                "clock", IntStream.range(0, 4096).mapToObj(HOME.chunk()::block).toArray(BlockPos[]::new));
        env.ticks(15);
        assertThat(env.count("loam.game.events", "event", "update_run")).isEqualTo(1024);

        MockClient ann = env.join("ann", HOME);
        assertThat(env.await(ann.edit(MockClient.set(HOME.plus(0, 5, 0), env.id("lamp")))))
                .isEqualTo(EditResult.Status.REFUSED);
        assertThat(env.await(ann.edit(MockClient.set(HOME.plus(0, 5, 0), env.id("stone")))))
                .isEqualTo(EditResult.Status.COMMITTED);
    }

    @Test
    void aCircuitThatIsTooLargeStaysDarkUntilItIsCut() {
        Env env = TestModule.env(setup -> {});
        env.hold(0, false);
        BlockPos corner = new BlockPos(0, 0, 0);
        env.place(
                "wire",
                IntStream.range(0, 9 * 1024)
                        .mapToObj(i -> corner.plus(i / 32, 0, i % 32))
                        .toArray(BlockPos[]::new));
        env.place("clock", corner);
        env.ticks(5);
        assertThat(blinks(env, corner.plus(1, 0, 0), 30)).isZero();
        env.place(
                "air",
                IntStream.range(0, 32).mapToObj(z -> corner.plus(9, 0, z)).toArray(BlockPos[]::new));
        env.ticks(10);
        assertThat(blinks(env, corner.plus(1, 0, 0), 30)).isEqualTo(3);
    }

    @Test
    void anEmptyChestStoresNothing() {
        Env env = new Env();
        MockClient ann = env.join("ann", HOME);
        env.place("chest", HOME);
        assertThat(env.await(ann.ask("sandbox:deposit", "16 0 16 0"))).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(ann.chunks.data(HOME, COINS)).isEmpty();
    }

    private static int blinks(Env env, BlockPos at, int ticks) {
        int blinks = 0;
        for (int i = 0; i < ticks; i++) {
            int before = env.block(at);
            env.tick();
            blinks += env.block(at) == before ? 0 : 1;
        }
        return blinks;
    }
}
