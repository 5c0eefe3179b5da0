package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which deferred updates are kept, and for whom. */
class DeferralTest {
    private static final BlockPos WEST = new BlockPos(31, 5, 5);
    private static final BlockPos EAST = WEST.plus(1, 0, 0);

    private final List<BlockPos> fired = new ArrayList<>();
    private final List<BlockPos> delivered = new ArrayList<>();
    private BiConsumer<GameWorld, BlockPos> action = (world, at) -> {};

    @Test
    void anUpdateThatReplacesABlockBeyondTheBorderEndsWhatItHadScheduledThere() {
        Env env = start();
        BlockPos above = EAST.plus(0, 1, 0);
        env.hold(0, false);
        env.hold(1, true);
        env.place("probe", WEST, EAST, above);
        action = (world, at) -> {
            action = (same, other) -> {};
            world.schedule(EAST, 1);
            world.setBlock(EAST, env.id("other"));
            world.setBlock(above, env.id("other"));
            world.schedule(above, 1);
        };
        env.act(world -> world.schedule(WEST, 1));
        env.ticks(3);
        env.hold(1, false);
        env.ticks(5);
        assertThat(fired).containsExactly(WEST, above);
    }

    @Test
    void aDeferredWakeWaitsThroughARunWithoutItsModuleAndOneForAPlainBlockDoesNot() {
        Env env = start();
        env.place("sleeper", EAST);
        env.runUntilUnloaded();
        env.hold(1, false);
        env.ticks(5);
        env.release(1);
        env.runUntilUnloaded();
        fired.clear();
        env.place("stone", WEST);
        env.stop();

        Supplier<GameModule> module = env.modules.remove(0);
        env.start();
        env.hold(1, false);
        env.ticks(5);
        env.stop();
        env.modules.add(module);
        env.start();
        env.ticks(5);
        assertThat(delivered).containsExactly(EAST);
        assertThat(fired).containsExactly(EAST);

        env.place("stone", EAST.plus(31, 0, 0));
        int waiting = env.store.keys(Table.STATE).size();
        env.hold(2, false);
        env.ticks(3);
        assertThat(env.store.keys(Table.STATE)).hasSize(waiting - 1);
    }

    @Test
    void onePlayerCannotDeferMoreThanTheirShareEvenAfterARestart() {
        Env env = start("updates.max_deferred=10", "updates.max_deferred_per_player=4");
        MockClient ann = env.join("ann", WEST);
        assertThat(env.await(ann.ask("test:far", "xxxxx"))).isEqualTo(EditResult.Status.REFUSED);
        assertThat(deferred(env)).isZero();
        assertThat(env.await(ann.ask("test:far", "xxxx"))).isEqualTo(EditResult.Status.COMMITTED);

        env.crash();
        env.start();
        MockClient back = env.join("ann");
        assertThat(env.await(back.ask("test:far", "xxxx"))).as("the same again").isEqualTo(EditResult.Status.COMMITTED);
        assertThat(env.await(back.ask("test:far", "xxxxx"))).isEqualTo(EditResult.Status.REFUSED);
        assertThat(env.await(env.join("bob", WEST).ask("test:far", "x".repeat(8))))
                .isEqualTo(EditResult.Status.COMMITTED);
        assertThat(deferred(env)).isEqualTo(4);
    }

    @Test
    void pastTheLimitACallbackIsUndoneButOneThatComesOnlyOnceHasAReserve() {
        Env env = start("updates.max_deferred=4");
        env.hold(0, true);
        env.act(world -> IntStream.range(0, 2).forEach(i -> world.schedule(WEST.plus(5000, i, 0), 1)));

        assertThatThrownBy(() -> env.act(world -> world.setBlock(WEST, env.id("stone"))))
                .hasMessageContaining("updates.max_deferred");
        assertThat(env.block(WEST)).isZero();

        env.place("sender", new BlockPos(5, 5, 5));
        assertThat(deferred(env)).isEqualTo(3);
        env.place("sender", new BlockPos(6, 5, 5));
        assertThat(deferred(env)).isEqualTo(3);
        assertThat(env.count("loam.game.events", "event", "callback_failed")).isOne();
    }

    @Test
    void anOperatorsEditWithNoRoomToDeferStillWakesWhatIsBesideIt() {
        Env env = start("updates.max_deferred=0");
        env.place("sleeper", EAST);
        env.hold(1, false);
        env.ticks(5);
        env.release(1);
        env.runUntilUnloaded();
        fired.clear();

        env.place("stone", WEST);
        env.runUntilUnloaded();
        env.hold(1, false);
        env.ticks(5);

        assertThat(fired).containsExactly(EAST);
        assertThat(deferred(env)).isZero();
    }

    @Test
    void updatesHaltOnceThePlayerNearThemHasUsedTheirShare() {
        Env env = start("updates.max_deferred_per_player=2", "updates.distance=17");
        env.join("ann", WEST);
        List<BlockPos> probes =
                IntStream.range(0, 5).mapToObj(y -> WEST.plus(0, y, 0)).toList();
        env.place("probe", probes.toArray(BlockPos[]::new));
        action = (world, at) -> world.schedule(at.plus(40, 0, 0), 1);
        env.act(world -> probes.forEach(at -> world.schedule(at, 1)));
        env.ticks(3);
        assertThat(deferred(env)).isEqualTo(2);
        assertThat(env.count("loam.game.events", "event", "update_halted")).isEqualTo(3);
    }

    @Test
    void aPlayerWhoHasUsedTheirShareGoesOnEditingAndDefersNoMore() {
        Env env = start("updates.max_deferred_per_player=1", "loading.distance=32", "rules.reach=64");
        MockClient ann = env.join("ann", WEST);
        BlockPos edge = new BlockPos(63, 5, 5);
        int stone = env.id("stone");
        assertThat(env.await(ann.edit(MockClient.set(edge, stone)))).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(deferred(env)).isEqualTo(1);

        BlockChange above = MockClient.set(edge.plus(0, 1, 0), stone);
        assertThat(env.await(ann.edit(above))).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(deferred(env)).isEqualTo(1);
        assertThat(env.count("loam.game.events", "event", "update_dropped")).isZero();
    }

    private static long deferred(Env env) {
        return env.count("loam.game.events", "event", "update_deferred");
    }

    private Env start(String... settings) {
        return TestModule.env(
                setup -> {
                    BiConsumer<GameWorld, BlockPos> update = (world, at) -> {
                        fired.add(at);
                        action.accept(world, at);
                    };
                    setup.block("probe").onUpdate(update);
                    setup.block("sender").onPlaced((world, at) -> world.schedule(at.plus(9000, 0, 0), 1));
                    setup.block("other").onUpdate(update);
                    setup.block("sleeper").wakesAfter(1).onUpdate(update).onDelivered((world, at) -> delivered.add(at));
                    setup.onRequest(
                            "test:far",
                            (world, player, payload) -> IntStream.range(0, payload.length)
                                    .forEach(i -> world.schedule(new BlockPos(5000 + i, 5, 5), 1)));
                },
                settings);
    }
}
