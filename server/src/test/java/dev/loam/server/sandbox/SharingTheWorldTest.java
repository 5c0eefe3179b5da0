package dev.loam.server.sandbox;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.protocol.v1.EditResult.Status.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the sandbox lets one player keep loaded and running, and what it does at the edge of that. */
class SharingTheWorldTest {
    private static final BlockPos HOME = new BlockPos(16, 0, 16);
    private static final BlockPos AWAY = HOME.plus(2000, 0, 0);

    private Env env;

    @Test
    void aPlayerHasSoManyLoadersAndGetsOneBackThoughItIsBrokenWhileTheyAreAway() {
        env = TestModule.env(setup -> {}, "game.sandbox.loaders_per_player=2");
        MockClient ann = env.join("ann", HOME);
        assertThat(List.of(load(ann, 0), load(ann, 0), load(ann, 1), load(ann, 2)))
                .containsExactly(COMMITTED, COMMITTED, COMMITTED, REFUSED);
        assertThat(load(env.join("bob", HOME), 2)).isEqualTo(COMMITTED);
        assertThat(ann.takeMessages().stream().filter(ServerMessage::hasColumnData))
                .extracting(message -> message.getColumnData()
                        .getData(0)
                        .getValue()
                        .asReadOnlyByteBuffer()
                        .getLong())
                .containsExactly(1L, 2L, 3L);
        env.crash();
        env.start();
        env.place("air", HOME);
        MockClient back = env.join("ann", HOME);
        assertThat(List.of(load(back, 3), load(back, 4))).containsExactly(COMMITTED, REFUSED);
    }

    @Test
    void aPlayerHasSoManyCreaturesAndThoseInIdleChunksGiveWayToNewOnes() {
        env = TestModule.env(
                setup -> {},
                "game.sandbox.max_creatures=2",
                "game.sandbox.creatures_per_player=1",
                "simulation.idle_after=2s");
        MockClient ann = env.join("ann", HOME);
        MockClient cat = env.join("cat", AWAY);
        assertThat(List.of(spawn(ann), spawn(ann), spawn(env.join("bob", HOME)), spawn(cat)))
                .containsExactly(COMMITTED, REFUSED, COMMITTED, REFUSED);
        env.run(Duration.ofSeconds(4));
        assertThat(List.of(spawn(cat), spawn(ann))).containsExactly(COMMITTED, COMMITTED);
    }

    @Test
    void aCreatureThatIsDismissedFromAfarFreesItsPlaceAtOnceAndGoesWhenItIsFound() {
        env = TestModule.env(setup -> {}, "game.sandbox.creatures_per_player=1");
        MockClient ann = env.join("ann", HOME);
        assertThat(spawn(ann)).isEqualTo(COMMITTED);
        ann.teleport(AWAY);
        env.runUntil(() -> !env.ask(world -> world.isLoaded(HOME.chunk())));
        assertThat(env.await(ann.ask("sandbox:dismiss", ""))).isEqualTo(COMMITTED);
        assertThat(spawn(ann)).isEqualTo(COMMITTED);
        MockClient bob = env.join("bob", HOME);
        env.ticks(60);
        assertThat(bob.crowd.seen()).isEmpty();
        assertThat(ann.crowd.seen()).hasSize(1);
    }

    @Test
    void aCampKeepsItsSurroundingsRunningUntilItsPlayerLeaves() {
        env = TestModule.env(setup -> {}, "game.sandbox.max_camps=1");
        MockClient ann = env.join("ann", HOME);
        MockClient bob = env.join("bob", AWAY);
        assertThat(env.await(ann.ask("sandbox:camp", ""))).isEqualTo(COMMITTED);
        assertThat(env.await(bob.ask("sandbox:camp", ""))).isEqualTo(REFUSED);
        ann.teleport(AWAY);
        env.ticks(5);
        assertThat(env.<Boolean>ask(world -> world.isActive(HOME.chunk()))).isTrue();
        ann.leave();
        env.ticks(5);
        assertThat(env.<Boolean>ask(world -> world.isLoaded(HOME.chunk()))).isFalse();
        assertThat(env.await(bob.ask("sandbox:camp", ""))).isEqualTo(COMMITTED);
    }

    @Test
    void aChestThatHasJustBeenUsedStaysInMemoryForAWhile() {
        env = TestModule.env(setup -> {});
        MockClient ann = env.join("ann", HOME);
        env.place("chest", HOME);
        assertThat(env.await(ann.ask("sandbox:deposit", "16 0 16 1"))).isEqualTo(COMMITTED);
        ann.leave();
        env.run(Duration.ofSeconds(5));
        assertThat(env.await(env.admin().why(HOME.chunk())).game())
                .containsExactly("a veto of module sandbox: a chest has just been used");
        env.runUntilUnloaded();
    }

    @Test
    void sandFallsOnBelowTheZone() {
        env = new Env();
        BlockPos high = HOME.plus(0, 170, 0);
        env.join("ann", high);
        env.place("sand", high);
        env.ticks(400);
        assertThat(env.block(HOME)).isEqualTo(env.id("sand"));
    }

    @Test
    void waterStopsAtTheEdgeOfTheZoneAndAClockThereDefersNothing() {
        env = TestModule.env(setup -> {});
        BlockPos edge = new BlockPos(31, 0, 16);
        env.hold(0, false);
        env.hold(1, true);
        env.place("water", edge);
        env.place("sand", edge.plus(1, 0, 10));
        env.place("clock", edge.plus(0, 0, 10));
        env.ticks(50);
        assertThat(env.block(edge.plus(1, 0, 0))).isZero();
        assertThat(env.count("loam.game.events", "event", "update_deferred")).isZero();
        env.hold(1, false);
        env.ticks(20);
        assertThat(env.block(edge.plus(1, 0, 0))).isEqualTo(env.id("water_7"));
    }

    private EditResult.Status load(MockClient player, int x) {
        return env.await(player.edit(MockClient.set(HOME.plus(x, 0, 0), env.id("chunk_loader"))));
    }

    private EditResult.Status spawn(MockClient player) {
        return env.await(player.ask("sandbox:spawn", ""));
    }
}
