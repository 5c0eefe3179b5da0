package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.server.api.Anchor;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Key;
import dev.loam.server.api.Priority;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MemoryStore;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UpdatesTest {
    private static final BlockPos WEST = new BlockPos(31, 5, 5);
    private static final BlockPos EAST = WEST.plus(1, 0, 0);
    private static final Key<Long> FIRED = Key.ofLong("test:fired");

    private final List<BlockPos> fired = new ArrayList<>();
    private final List<BlockPos> delivered = new ArrayList<>();
    private BiConsumer<GameWorld, BlockPos> action = (world, at) -> {};
    private Env env;

    @Test
    void updatesRunAfterTheirDelayByPriorityUnlessCancelledOrReplaced() {
        start(BorderPolicy.DEFER).hold(0, false);
        List<BlockPos> at =
                IntStream.range(0, 6).mapToObj(i -> new BlockPos(i, 5, 5)).toList();
        env.place("probe", at.toArray(BlockPos[]::new));
        long start = env.ask(world -> {
            world.schedule(at.get(0), 10, Priority.LOW);
            world.schedule(at.get(1), 10);
            world.schedule(at.get(1), 15);
            world.schedule(at.get(2), 30);
            world.schedule(at.get(2), 10, Priority.HIGH);
            world.schedule(at.get(3), 10);
            world.schedule(at.get(4), 10);
            world.cancel(at.get(3));
            return world.tick();
        });
        env.place("stone", at.get(4));
        env.place("probe", at.get(4));
        action = (world, block) -> delivered.add(new BlockPos(world.tick() - start, 0, 0));
        env.ticks(40);
        assertThat(fired).containsExactly(at.get(2), at.get(1), at.get(0));
        assertThat(delivered).containsOnly(new BlockPos(10, 0, 0));
    }

    @Test
    void aShortBudgetServesTheNearestFirstAndTheRestLater() {
        start(BorderPolicy.DEFER, "updates.per_tick=1").join("ann", new BlockPos(70, 0, 5));
        BlockPos near = new BlockPos(70, 5, 5);
        env.place("probe", WEST, EAST, near);
        env.act(world -> List.of(WEST, near, EAST).forEach(at -> world.schedule(at, 5)));
        env.runUntil(() -> !fired.isEmpty());
        assertThat(fired).containsExactly(near);
        env.ticks(2);
        assertThat(fired).containsExactly(near, EAST, WEST);
    }

    @Test
    void aDelayStandsStillWhileItsChunkIsUnloadedOrTheServerIsDown() {
        start(BorderPolicy.DEFER).hold(0, false);
        env.place("probe", WEST);
        env.act(world -> world.schedule(WEST, 100));
        env.ticks(30);
        env.release(0);
        env.runUntilUnloaded();
        env.ticks(200);
        env.hold(0, false);
        env.ticks(30);
        env.stop();
        env.start();
        env.ticks(33);
        assertThat(fired).isEmpty();
        env.ticks(8);
        assertThat(fired).containsExactly(WEST);
    }

    @Test
    void anUpdateTakesEffectOnceWhereverACrashFalls() {
        for (int crashAt = 0; crashAt < 16; crashAt++) {
            start(BorderPolicy.DEFER).hold(0, false);
            env.place("probe", WEST);
            env.act(world -> world.schedule(WEST, 4));
            env.ticks(crashAt / 2);
            if (crashAt % 2 == 1) {
                env.writer.pause();
                env.ticks(2);
                env.writer.resume();
            }
            env.crash();
            env.start();
            env.ticks(20);
            assertThat(firings(WEST)).as("with a crash at %d", crashAt).isEqualTo(1);
        }
    }

    @Test
    void aPlayersZoneIsEnteredNearerThanItIsLeft() {
        MockClient ann = start(BorderPolicy.DEFER, "loading.distance=256").join("ann", new BlockPos(5 * 32, 0, 0));
        List<Boolean> active = new ArrayList<>();
        for (int chunks : List.of(5, 4, 5, 6, 5)) {
            ann.teleport(new BlockPos(chunks * 32L, 0, 0));
            env.ticks(3);
            active.add(env.ask(world -> world.isActive(WEST.chunk())));
        }
        assertThat(active).containsExactly(false, true, true, false, false);
    }

    @Test
    void anAnchorLoadsAndTicksItsZoneUntilItMovesAway() {
        Anchor anchor = start(BorderPolicy.DEFER).ask(world -> world.addAnchor(WEST));
        env.place("probe", WEST);
        action = (world, at) -> world.schedule(at, 1);
        env.act(world -> world.schedule(WEST, 1));
        env.runUntil(() -> fired.size() > 5);
        assertThat(env.await(env.admin().why(WEST.chunk())).game()).containsExactly("an anchor of module admin");
        env.act(world -> anchor.moveTo(WEST.plus(1000, 0, 0)));
        env.tick();
        fired.clear();
        env.ticks(10);
        assertThat(fired).isEmpty();
        env.act(world -> anchor.remove());
        env.runUntilUnloaded();
    }

    @Test
    void aDeferredUpdateOutlivesACrashAndIsDeliveredOnceItsChunkIsActive() {
        cross(BorderPolicy.DEFER);
        assertThat(firings(WEST)).isEqualTo(1);
        assertThat(env.status().residentChunks()).isEqualTo(2);
        env.crash();
        env.start();
        env.hold(1, true);
        env.ticks(5);
        assertThat(delivered).isEmpty();
        env.hold(1, false);
        env.ticks(5);
        assertThat(delivered).containsExactly(EAST);
        assertThat(firings(EAST)).isEqualTo(1);
        assertThat(env.store.keys(Table.STATE)).isEmpty();
    }

    @Test
    void aDroppedUpdateIsForgotten() {
        cross(BorderPolicy.DROP).hold(1, false);
        env.ticks(5);
        assertThat(List.of(firings(WEST), firings(EAST))).containsExactly(1L, 0L);
    }

    @Test
    void aHaltedUpdateIsUndoneAndRunsWhenItsTargetIsActive() {
        cross(BorderPolicy.HALT).ticks(50);
        assertThat(firings(WEST)).isZero();
        assertThat(fired).as("tries").hasSize(1);
        env.crash();
        env.start();
        env.ticks(5);
        env.hold(1, false);
        env.ticks(5);
        assertThat(List.of(firings(WEST), firings(EAST))).containsExactly(1L, 1L);
    }

    @Test
    void aFullInboxHaltsTheSourceAndLosesNothing() {
        cross(BorderPolicy.DEFER, "updates.max_deferred=0");
        assertThat(firings(WEST)).isZero();
        env.hold(1, false);
        env.ticks(5);
        assertThat(firings(EAST)).isEqualTo(1);
    }

    @Test
    void loadingTheTargetStopsAtTheBoundOnCascades() {
        start(BorderPolicy.LOAD, "updates.max_cascade=2");
        env.place(
                "probe",
                IntStream.range(0, 6).mapToObj(i -> WEST.plus(32L * i, 0, 0)).toArray(BlockPos[]::new));
        action = (world, at) -> world.schedule(at.plus(32, 0, 0), 1);
        env.hold(0, false);
        env.act(world -> world.schedule(WEST, 1));
        env.ticks(200);
        assertThat(fired).containsExactly(WEST, WEST.plus(32, 0, 0), WEST.plus(64, 0, 0));
        assertThat(env.status().residentChunks()).isEqualTo(2);
    }

    @Test
    void twoChunksThatLoadEachOtherBothUnloadOnceNothingElseHoldsThem() {
        start(BorderPolicy.LOAD).place("probe", WEST, EAST);
        action = (world, at) -> world.schedule(at.equals(WEST) ? EAST : WEST, 1);
        env.hold(0, false);
        env.act(world -> world.schedule(WEST, 1));
        env.runUntil(() -> fired.size() > 300);
        env.release(0);
        env.runUntilUnloaded();
    }

    @Test
    void aClockAcrossABorderResumesAtItsOwnSpeedAfterHalfOfItUnloads() {
        start(BorderPolicy.DEFER).hold(0, false);
        env.hold(1, false);
        env.place("probe", WEST, EAST);
        action = (world, at) -> world.schedule(at.equals(WEST) ? EAST : WEST, 4);
        env.act(world -> world.schedule(WEST, 4));
        env.ticks(22);
        env.release(1);
        env.runUntil(() -> env.status().residentChunks() == 2);
        env.ticks(100);
        env.hold(1, false);
        int before = fired.size();
        env.ticks(80);
        assertThat(fired.size() - before).isBetween(19, 20);
        for (int i = 0; i < fired.size(); i++) {
            assertThat(fired.get(i)).isEqualTo(i % 2 == 0 ? WEST : EAST);
        }
    }

    @Test
    void theSimulationPausesWhileStorageFailsOrStalls() {
        start(BorderPolicy.DEFER).hold(0, false);
        env.place("probe", WEST);
        action = (world, at) -> world.schedule(at, 1);
        env.act(world -> world.schedule(WEST, 1));
        env.store.failWrites(() -> MemoryStore.WriteFault.BEFORE_APPLYING);
        env.ticks(100);
        assertThat(fired).hasSizeLessThan(4);
        env.store.heal();
        env.runUntil(() -> fired.size() > 10);
        env.writer.pause();
        env.ticks(100);
        assertThat(fired).hasSizeLessThan(35);
        env.writer.resume();
        env.runUntil(() -> fired.size() > 50);
    }

    @Test
    void anUpdateCanCancelAndScheduleAnewAcrossABorder() {
        deferToLoadedEast((world, at) -> {
            world.cancel(EAST);
            world.schedule(EAST, 3);
        });
        env.hold(1, false);
        env.ticks(10);
        assertThat(fired).containsExactly(WEST, EAST);
    }

    @Test
    void aReplacedBlockLosesItsDeferredUpdate() {
        deferToLoadedEast((world, at) -> world.schedule(EAST, 3));
        env.place("stone", EAST);
        env.place("probe", EAST);
        env.hold(1, false);
        env.ticks(10);
        assertThat(fired).containsExactly(WEST);
    }

    @Test
    void anUpdateThatUsesManyBlocksCountsAsMany() {
        start(BorderPolicy.DEFER, "updates.per_tick=1000").hold(0, false);
        env.place("probe", WEST, WEST.plus(0, 1, 0));
        action = (world, at) -> IntStream.range(0, 8000).forEach(i -> world.block(at));
        env.act(world -> List.of(WEST, WEST.plus(0, 1, 0)).forEach(at -> world.schedule(at, 5)));
        env.runUntil(() -> !fired.isEmpty());
        assertThat(fired).hasSize(1);
        env.tick();
        assertThat(fired).hasSize(2);
    }

    private void deferToLoadedEast(BiConsumer<GameWorld, BlockPos> updateOfWest) {
        start(BorderPolicy.DEFER).hold(0, false);
        env.hold(1, true);
        env.place("probe", WEST, EAST);
        action = updateOfWest;
        env.act(world -> world.schedule(WEST, 1));
        env.ticks(3);
        action = (world, at) -> {};
    }

    private Env cross(BorderPolicy policy, String... settings) {
        start(policy, settings).place("probe", WEST, EAST);
        env.runUntilUnloaded();
        action = (world, at) -> {
            if (at.equals(WEST)) {
                world.schedule(EAST, 1);
            }
        };
        env.hold(0, false);
        env.act(world -> world.schedule(WEST, 1));
        env.ticks(10);
        return env;
    }

    private long firings(BlockPos at) {
        return env.ask(world -> world.data(at).get(FIRED).orElse(0L));
    }

    private Env start(BorderPolicy policy, String... settings) {
        env = TestModule.env(
                setup -> setup.block("probe")
                        .atBorder(policy)
                        .onDelivered((world, at) -> delivered.add(at))
                        .onUpdate((world, at) -> {
                            fired.add(at);
                            world.data(at).set(FIRED, world.data(at).get(FIRED).orElse(0L) + 1);
                            action.accept(world, at);
                        }),
                settings);
        return env;
    }
}
