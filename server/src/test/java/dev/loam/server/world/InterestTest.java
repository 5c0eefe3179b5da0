package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterestTest {
    private static final BlockPos HOME = new BlockPos(0, 0, 0);
    private static final BlockPos AWAY = new BlockPos(10_000, 0, 0);

    @ParameterizedTest
    @CsvSource({
        "64, 33, 0",
        "64, 33, -1",
        "256, 2109, 0",
        "256, 2109, -1000001",
        "256, 2109, 1152921504606840000",
        "256, 2109, -1152921504606840000"
    })
    void aViewIsASphere(int distance, int chunks, long xAndZ) {
        Env env = new Env("loading.distance=" + distance);
        MockClient ann = env.join("ann", new BlockPos(xAndZ, 0, xAndZ));
        env.tick();
        assertThat(ann.hasWholeView()).isTrue();
        assertThat(ann.chunks.arrivals()).hasSize(chunks);
        assertThat(ann.chunks.positions().equals(ann.sphere(distance / ChunkPos.SIZE)))
                .isTrue();
        assertThat(env.status().residentChunks()).isEqualTo(chunks);
    }

    @Test
    void aChunkComesAtEightAndGoesAtEleven() {
        Env env = new Env("loading.distance=256");
        MockClient ann = env.join("ann", HOME);
        List<Boolean> held = new ArrayList<>();
        for (int distance : new int[] {8, 9, 10, 11, 10, 9, 8}) {
            ann.teleport(new ChunkPos(distance - 8, 0, 0).origin());
            env.tick();
            held.add(ann.chunks.has(new ChunkPos(-8, 0, 0)));
        }
        assertThat(held).containsExactly(true, true, true, false, false, false, true);
    }

    @Test
    void rockingAcrossABorderLoadsNothingTwiceAndLeavesNoHole() {
        Env env = new Env("loading.distance=256", "loading.cache_size=0");
        MockClient ann = env.join("ann", HOME);
        for (int i = 0; i < 40; i++) {
            ann.move(Position.standingIn(HOME.plus(-(i % 2), 0, 0)));
            env.tick();
        }
        assertThat(ann.chunks.arrivals()).hasSize(2109 + 197);
        assertThat(loads(env)).isEqualTo(2109 + 197);
        assertThat(ann.chunks.unloads()).isZero();
        assertThat(env.count("loam.chunk.unloads")).isZero();

        for (BlockPos place : List.of(AWAY, HOME)) {
            ann.teleport(place);
            env.ticks(2);
            assertThat(ann.chunks.positions().equals(ann.sphere(8))).isTrue();
        }
    }

    @Test
    void aChunkThatTwoHoldLoadsOnceAndStaysUntilBothLetGo() {
        Env env = new Env("loading.cache_size=0");
        env.workers.pause();
        MockClient ann = env.join("ann");
        MockClient bob = env.join("bob");
        env.workers.resume();
        env.tick();
        assertThat(loads(env)).isEqualTo(33);
        assertThat(env.await(env.admin().why(HOME.chunk())).players()).containsExactly("ann", "bob");
        ann.leave();
        env.ticks(2);
        assertThat(env.status().residentChunks()).isEqualTo(33);
        bob.leave();
        env.ticks(2);
        assertThat(env.status().residentChunks()).isZero();
    }

    @Test
    void afterFliersLeaveTheWorldReturnsToItsIdleCount() {
        Env env = new Env("spawn.keep_loaded=true");
        env.tick();
        long idle = env.status().residentChunks();
        List<MockClient> fliers =
                IntStream.range(0, 4).mapToObj(i -> env.join("flier" + i)).toList();
        for (int tick = 0; tick < 100; tick++) {
            for (int i = 0; i < fliers.size(); i++) {
                fliers.get(i).move(fliers.get(i).position().plus(4 * Math.cos(i), 0, 4 * Math.sin(i)));
            }
            env.tick();
        }
        assertThat(env.status().residentChunks()).isGreaterThan(idle + 500);
        fliers.forEach(MockClient::leave);
        env.run(Duration.ofSeconds(121));
        assertThat(env.status().residentChunks()).isEqualTo(idle).isEqualTo(5 * 24);
    }

    @Test
    void theGroundStaysLoadedAndEditableLongAfterATeleport() {
        Env env = new Env();
        MockClient ann = env.join("ann");
        ann.teleport(AWAY);
        env.run(Duration.ofMinutes(5));
        assertThat(env.status().residentChunks()).isEqualTo(33);
        assertThat(env.await(ann.edit(set(AWAY.plus(0, -1, 0), 0)))).isEqualTo(COMMITTED);
        assertThat(loads(env)).isEqualTo(2 * 33);
    }

    @Test
    void aClientMayShortenItsViewButNotLengthenItPastTheServers() {
        Env env = new Env("loading.distance=128");
        MockClient ann = env.join("ann");
        ann.setViewDistance(1);
        env.tick();
        assertThat(ann.chunks.positions()).isEqualTo(ann.sphere(3));
        for (int tooLong : new int[] {4000, -1}) {
            ann.setViewDistance(tooLong);
            env.tick();
            assertThat(ann.chunks.positions()).isEqualTo(ann.sphere(4));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1L << 59})
    void whatIsHeldAfterEachRandomMoveIsTheBruteForceUnion(long xAndZ) {
        Env env = new Env("loading.distance=96", "loading.cache_size=0", "world.min_y=-64", "world.max_y=95");
        Random random = new Random(xAndZ);
        Map<MockClient, Set<ChunkPos>> views = new LinkedHashMap<>();
        for (int i = 0; i < 3; i++) {
            MockClient client = env.join("player" + i, new BlockPos(xAndZ, 0, xAndZ));
            views.put(client, client.sphere(3));
        }
        for (int round = 0; round < 60; round++) {
            Set<ChunkPos> union = new HashSet<>();
            views.forEach((client, view) -> {
                int stride = random.nextInt(8) == 0 ? 250 : 40;
                client.teleport(client.position()
                        .plus(
                                random.nextInt(-stride, stride),
                                random.nextInt(-20, 20),
                                random.nextInt(-stride, stride)));
                view.retainAll(client.sphere(5));
                view.addAll(client.sphere(3));
                union.addAll(view);
            });
            env.ticks(2);
            views.forEach(
                    (client, view) -> assertThat(client.chunks.positions()).isEqualTo(view));
            assertThat(env.status().residentChunks()).isEqualTo(union.size());
        }
    }

    static long loads(Env env) {
        return env.count("loam.chunk.loads", "source", "generator") + env.count("loam.chunk.loads", "source", "disk");
    }
}
