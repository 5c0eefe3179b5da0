package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Players on planets. Mock clients fail a test by themselves if a view that is called whole has holes. */
class RoundTheWorldTest {
    private Planet planet;
    private Env env;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aWalkRoundThePlanetHasWholeViewsAndGetsNoChunkTwice(int quarter) {
        start(1000);
        MockClient ann = env.join("ann", new BlockPos(40, 0, -470));
        ann.move(ann.position().facing(quarter * (float) Math.PI / 2, 0));
        Set<Integer> faces = new HashSet<>();
        Set<ChunkPos> atStart = Set.copyOf(ann.chunks.positions());
        for (long walked = 0; walked < 4 * planet.faceSize(); walked += 32) {
            Position at = ann.position();
            walk(ann, at.plus(32 * Math.cos(at.yaw()), 0, 32 * Math.sin(at.yaw())));
            faces.add(ann.position().block().face());
        }

        assertThat(ann.position().block()).isEqualTo(new BlockPos(40, 0, -470));
        assertThat(faces).hasSize(4);
        assertThat(ann.chunks.arrivals())
                .filteredOn(chunk -> !atStart.contains(chunk) && !ann.chunks.has(chunk))
                .doesNotHaveDuplicates();
        ann.leave();
        env.runUntilUnloaded();
    }

    @ParameterizedTest
    @ValueSource(longs = {1000, 6_400_000})
    void circlingACornerCrossesThreeFacesAndReloadsNothing(long radius) {
        start(radius);
        BlockPos corner = new BlockPos(4, planet.faceMax(), 0, planet.faceMin());
        MockClient ann = env.join("ann", corner.plus(-9, 0, 9));
        assertThat(ann.chunks.positions().stream().map(ChunkPos::face).distinct())
                .hasSize(3);

        Set<Integer> faces = new HashSet<>();
        float yaw = 0;
        for (int leg = 0; leg < 9; leg++) {
            Position at = ann.position().facing(yaw, 0);
            walk(ann, at.plus(19 * Math.cos(yaw), 0, 19 * Math.sin(yaw)));
            yaw = ann.position().yaw() - (float) Math.PI / 2;
            faces.add(ann.position().block().face());
        }

        assertThat(ann.position().block()).isEqualTo(corner.plus(-9, 0, 9));
        assertThat(faces).hasSize(3);
        assertThat(ann.chunks.arrivals()).doesNotHaveDuplicates();
        assertThat(ann.chunks.unloads()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1000, 6_400_000})
    void speedAndReachAreMeasuredOverAnEdgeAndOnlyTrueAddressesExist(long radius) {
        start(radius, "rules.fly_speed=100");
        BlockPos edge = new BlockPos(1, 7, 0, planet.faceMax());
        MockClient ann = env.join("ann", edge);
        MockClient bob = env.join("bob", planet.wrap(edge.plus(0, 0, 20)));
        BlockPos farthest = planet.wrap(edge.plus(0, 0, 48));

        assertThat(edit(ann, farthest)).isEqualTo(EditResult.Status.COMMITTED);
        assertThat(edit(ann, planet.wrap(edge.plus(0, 0, 49)))).isEqualTo(EditResult.Status.OUT_OF_REACH);
        assertThat(edit(ann, edge.plus(0, 0, 1))).isEqualTo(EditResult.Status.OUTSIDE_WORLD);
        assertThat(bob.chunks.block(farthest)).isEqualTo(env.id("stone"));

        for (BlockPos refused : List.of(edge.plus(0, 0, 1), new BlockPos(3, 7, 0, planet.faceMax()))) {
            ann.move(Position.standingIn(refused));
            env.tick();
            assertThat(ann.position().block()).isEqualTo(edge);
        }
        walk(ann, Position.standingIn(edge.plus(0, 0, 10)));
        env.stop();
        env.start();
        assertThat(env.join("ann").position().block()).isEqualTo(planet.wrap(edge.plus(0, 0, 10)));
        assertThat(env.block(farthest)).isEqualTo(env.id("stone"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1000, 6_400_000})
    void roundEveryCornerPlayersSeeJustThoseWhoAreInRange(long radius) {
        start(radius, "loading.distance=32");
        SplittableRandom random = new SplittableRandom(radius);
        List<MockClient> crowd = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            crowd.add(env.join("p" + i));
        }
        long[] ends = {planet.faceMin(), planet.faceMax()};
        for (int i = 0; i < 8; i++) {
            BlockPos corner = new BlockPos(4 + i / 4, ends[i % 2], 0, ends[i / 2 % 2]);
            for (MockClient player : crowd) {
                player.teleport(planet.wrap(Position.standingIn(corner)
                        .plus(random.nextDouble(-130, 130), 0, random.nextDouble(-130, 130))));
            }
            env.ticks(2 * Neighbourhood.TURNS);
            for (MockClient player : crowd) {
                Map<String, Position> others = new HashMap<>();
                crowd.stream()
                        .filter(other -> !other.equals(player))
                        .forEach(other -> others.put(other.welcome().getPlayerName(), other.position()));
                player.crowd.requireTrueTo(
                        player.position(), others, player.welcome().getLimits());
            }
        }
        assertThat(crowd)
                .anyMatch(player -> player.crowd.seen().values().stream()
                        .anyMatch(seen ->
                                seen.block().face() != player.position().block().face()));
    }

    @Test
    void ticketsReachOverAnEdgeAndExpireOnEachFace() {
        start(1000);
        ColumnPos over = planet.wrap(new ChunkPos(2, 0, 0, 33)).column();
        for (int face : List.of(2, 3)) {
            env.await(env.admin()
                    .addTicket(new Ticket(
                            new ColumnPos(face, 0, 31),
                            "ann",
                            "",
                            2,
                            true,
                            env.now().plusSeconds(5))));
        }
        env.crash();
        env.start();
        env.ticks(2);

        Holders holders = env.await(env.admin().why(over.chunk(0)));
        assertThat(holders.state()).isEqualTo("resident");
        assertThat(holders.tickets()).hasSize(1);
        env.run(Duration.ofSeconds(6));
        assertThat(env.status().tickets()).isZero();
    }

    private void start(long radius, String... more) {
        planet = Planet.ofRadius(radius);
        List<String> settings = new ArrayList<>(List.of(
                "world.shape=planet",
                "world.radius=" + radius,
                "world.min_y=-32",
                "world.max_y=31",
                "loading.distance=96",
                "loading.cache_time=0",
                "rules.fly_speed=700"));
        settings.addAll(List.of(more));
        env = new Env(settings.toArray(String[]::new));
    }

    private void walk(MockClient player, Position to) {
        int corrections = player.corrections();
        player.move(planet.wrap(to));
        env.tick();
        env.runUntil(player::hasWholeView);
        assertThat(player.corrections()).isEqualTo(corrections);
    }

    private EditResult.Status edit(MockClient player, BlockPos at) {
        return env.await(player.edit(MockClient.set(at, env.id("stone"))));
    }
}
