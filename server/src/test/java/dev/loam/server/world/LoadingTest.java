package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.server.fixture.MockClient.set;
import static dev.loam.server.world.InterestTest.loads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadingTest {
    private static final BlockPos HOME = new BlockPos(0, 0, 0);
    private static final BlockPos AWAY = new BlockPos(10_000, 0, 0);

    @Test
    void chunksLoadNearestFirst() {
        Env env = new Env("loading.distance=256", "loading.loads_per_tick=1");
        MockClient ann = env.join("ann");
        env.runUntil(ann::hasWholeView);
        assertThat(ann.chunks.arrivals().stream()
                        .map(HOME.chunk()::distanceSquared)
                        .toList())
                .hasSize(2109)
                .isSorted();
    }

    @Test
    void aBudgetOfThreeLoadsThreeATick() {
        Env env = new Env("loading.loads_per_tick=3");
        env.join("ann");
        assertThat(loads(env)).isEqualTo(3);
        env.tick();
        assertThat(loads(env)).isEqualTo(6);
    }

    @Test
    void aBudgetOfThreeUnloadsThreeATick() {
        Env env = new Env("loading.unloads_per_tick=3", "loading.cache_size=0");
        env.join("ann").leave();
        env.tick();
        assertThat(env.status().residentChunks()).isEqualTo(30);
        env.tick();
        assertThat(env.status().residentChunks()).isEqualTo(27);
    }

    @Test
    void eachPlayerHasABudgetOfTheirOwn() {
        Env env = new Env("loading.loads_per_player_per_tick=5");
        List<MockClient> players = List.of(env.join("ann", HOME), env.join("bob", AWAY));
        env.tick();
        assertThat(players).allMatch(player -> player.chunks.positions().size() == 10);
    }

    @Test
    void aPlayerWhoTeleportsWithoutPauseAndABigTicketGetOnlyTheirShares() {
        Env env = new Env("loading.distance=256", "loading.loads_per_tick=192");
        env.await(env.admin().addTicket(new Ticket(new ColumnPos(-500, 0), "farm", "", 30, false, null)));
        MockClient restless = env.join("restless", AWAY);
        MockClient ann = env.join("ann", HOME);
        for (int tick = 0; tick < 2109 / 64 + 2; tick++) {
            for (int i = 0; i < 5; i++) {
                restless.teleport(restless.position().plus(1000, 0, 0));
            }
            env.tick();
        }
        assertThat(ann.hasWholeView()).isTrue();
    }

    @Test
    void aNewcomerGetsMoreThanOneWhoHasLongBeenTeleporting() {
        Env env = new Env("loading.distance=256", "loading.loads_per_tick=768");
        MockClient restless = env.join("restless", AWAY);
        Runnable tick = () -> {
            restless.teleport(restless.position().plus(1000, 0, 0));
            env.tick();
        };
        for (int i = 0; i < 20; i++) {
            tick.run();
        }
        MockClient ann = env.join("ann", HOME);
        tick.run();
        assertThat(ann.chunks.positions().size()).isBetween(768 * 6 / 10, 768 * 7 / 10);
    }

    @Test
    void aMovingPlayerGetsTheClosestChunksFirstAndThenThoseAhead() {
        Env env = new Env("loading.distance=256", "loading.loads_per_tick=1");
        MockClient ann = env.join("ann", HOME);
        env.tick();
        ann.move(ann.position().plus(320, 0, 0));
        env.settle();
        int before = ann.chunks.arrivals().size();
        env.ticks(2000);

        ChunkPos here = ann.position().block().chunk();
        List<ChunkPos> order = ann.chunks.arrivals().stream().skip(before).toList();
        assertThat(order.subList(0, 33)).containsExactlyInAnyOrderElementsOf(ann.sphere(2));
        assertThat(order).containsSubsequence(here.plus(7, 0, 0), here.plus(0, 0, 6), here.plus(-5, 0, 0));
    }

    @Test
    void loadsThatNobodyWantsAnyMoreAreCancelled() {
        Env env = new Env("loading.loads_per_tick=3");
        env.join("ann").leave();
        env.ticks(20);
        assertThat(loads(env)).isEqualTo(3);
        assertThat(env.status().queuedChunks()).isZero();
    }

    @Test
    void aChunkThatAnEditWaitsForLoadsFirst() {
        Env env = new Env("loading.distance=256", "loading.loads_per_tick=1", "rules.reach=256");
        var answer = env.join("ann").edit(set(HOME.plus(250, 0, 0), 1));
        env.ticks(2);
        assertThat(answer).isCompletedWithValue(COMMITTED);
    }

    @Test
    void aFailedReadIsTriedAgainAndNeverGeneratedOver() {
        Env env = new Env();
        env.await(env.join("ann").edit(set(HOME, 1)));
        env.stop();
        env.start();
        MockClient ann = env.join("ann", AWAY);
        env.store.failReads(() -> true);
        ann.teleport(HOME);
        env.run(Duration.ofSeconds(5));
        assertThat(ann.chunks.positions()).isEmpty();
        env.store.heal();
        env.runUntil(ann::hasWholeView);
        assertThat(ann.chunks.block(HOME)).isEqualTo(1);
    }

    @Test
    void aFailedReadIsTriedAgainWhileOthersKeepTheWorkersBusy() {
        Env env = new Env();
        MockClient ann = env.join("ann", AWAY);
        env.store.failReads(() -> true);
        ann.teleport(HOME);
        env.tick();
        env.store.heal();

        env.workers.pause();
        env.await(env.admin().addTicket(new Ticket(new ColumnPos(-500, 0), "farm", "", 30, false, null)));
        for (int tick = 0; tick < 40; tick++) {
            env.workers.run(0);
            env.tick();
        }
        assertThat(env.status().queuedChunks()).isPositive();
        assertThat(ann.hasWholeView()).isTrue();
    }
}
