package dev.loam.server.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.api.Generator;
import dev.loam.server.api.Network;
import dev.loam.server.api.Setup;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.world.Ticket;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The game on a planet. Over the +z sides of faces 0 to 3, face 5 lies turned in each of the four ways. */
class OverTheEdgeTest {
    private static final Planet PLANET = Planet.ofRadius(1000);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void waterRunsOverAnEdgeAndDriesUpThere(int face) {
        Env env = planet(setup -> {});
        BlockPos source = new BlockPos(face, 5, 0, PLANET.faceMax() - 1);
        env.join("ann", source);
        env.place("water", source);
        env.ticks(60);
        assertThat(env.block(PLANET.wrap(source.plus(1, 0, 4)))).isEqualTo(env.id("water_3"));
        assertThat(env.block(PLANET.wrap(source.plus(0, 0, 8)))).isZero();
        env.place("stone", source);
        env.ticks(150);
        assertThat(IntStream.range(1, 9).map(z -> env.block(PLANET.wrap(source.plus(0, 0, z)))))
                .containsOnly(0);
    }

    @Test
    void waterGoesRoundACornerAndComesToRest() {
        Env env = planet(setup -> {});
        BlockPos source = new BlockPos(2, PLANET.faceMin(), 0, PLANET.faceMin());
        env.join("ann", source);
        env.place("water", source);
        env.ticks(100);
        assertThat(List.of(source.plus(-2, 0, 0), source.plus(0, 0, -2)))
                .allMatch(at -> env.block(PLANET.wrap(at)) == env.id("water_6"));
        assertThat(env.status().dirtyChunks()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aWireOverAnEdgeIsOneNetworkThatLoadsItselfAndLightsItsLamp(int face) {
        Env env = planet(setup -> {});
        BlockPos clock = new BlockPos(face, 5, 0, PLANET.faceMax() - 9);
        BlockPos lamp = PLANET.wrap(clock.plus(0, 0, 60));
        env.place("clock", clock);
        env.place(
                "wire",
                IntStream.range(1, 60)
                        .mapToObj(z -> PLANET.wrap(clock.plus(0, 0, z)))
                        .toArray(BlockPos[]::new));
        env.place("lamp", lamp);
        env.runUntilUnloaded();
        env.await(env.admin().addTicket(new Ticket(clock.chunk().column(), "ann", "", 0, false, null)));

        env.runUntil(() -> env.block(lamp) == env.id("lamp_on"));
        assertThat(networkSize(env, clock)).isEqualTo(61);
        env.place("air", PLANET.wrap(clock.plus(0, 0, 10)));
        assertThat(networkSize(env, clock)).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aCreatureWalksStraightOverAnEdgeInSightOfAPlayerAndIsSavedThere(int face) {
        Env env = planet(setup -> setup.entity("test:ant", (world, ant) -> {
            Position at = ant.position();
            ant.moveTo(at.plus(Math.cos(at.yaw()), 0, Math.sin(at.yaw())));
        }));
        Position start = Position.standingIn(new BlockPos(face, 5, 0, PLANET.faceMax() - 3))
                .facing((float) Math.PI / 2, 0);
        MockClient ann = env.join("ann", start.block());
        env.tick();
        long id = env.ask(world -> world.spawn("test:ant", start).id());
        env.ticks(20);
        env.stop();
        env.start();
        env.await(env.admin().addTicket(new Ticket(start.block().chunk().column(), "ann", "", 2, false, null, true)));
        env.tick();

        Position ant = env.ask(world -> world.entity(id).orElseThrow().position());
        assertThat(ant.block().face()).isEqualTo(5);
        assertThat(PLANET.unfold(ant, start.block()).block().x()).isEqualTo(5);
        assertThat(PLANET.distance(ant, start)).isGreaterThan(15);
        assertThat(ann.crowd.seen().values()).singleElement().matches(seen -> PLANET.distance(seen, ant) < 5);
    }

    @Test
    void aChestOverAnEdgeIsWithinReach() {
        Env env = planet(setup -> {});
        MockClient ann = env.join("ann", new BlockPos(1, 5, 0, PLANET.faceMax()));
        BlockPos chest = PLANET.wrap(ann.position().block().plus(0, 0, 3));
        env.place("chest", chest);
        assertThat(env.await(ann.ask("sandbox:deposit", chest.x() + " 0 " + chest.z() + " 10 " + chest.face())))
                .isEqualTo(EditResult.Status.COMMITTED);
    }

    @Test
    void aGamesGeneratorKnowsWhereInSpaceItsChunksAre() {
        Env env = planet(
                setup -> setup.generator("poles", seed -> new Poles((Planet) setup.geometry(), setup.blockId("sand"))),
                "world.generator=poles");
        assertThat(env.join("ann").position().block()).isEqualTo(new BlockPos(4, 256, 0, 256));
        assertThat(env.block(new BlockPos(4, 256, -1, 256))).isEqualTo(env.id("sand"));
        assertThat(env.block(new BlockPos(0, 256, -1, 256))).isZero();
    }

    private record Poles(Planet planet, int cap) implements Generator {
        @Override
        public int version() {
            return 1;
        }

        @Override
        public BlockPos spawn() {
            return new BlockPos(4, 256, 0, 256);
        }

        @Override
        public int generate(ChunkPos chunk, char[] voxels) {
            BlockPos at = chunk.origin();
            double z = planet.toSpace(at.face(), (double) at.x(), 0, (double) at.z())
                    .z();
            return at.y() < 0 && Math.abs(z) > 900 ? cap : 0;
        }
    }

    private static int networkSize(Env env, BlockPos at) {
        return env.ask(
                world -> world.network("sandbox:circuit", at).map(Network::size).orElse(0));
    }

    private static Env planet(Consumer<Setup> declarations, String... more) {
        return TestModule.env(
                declarations,
                Stream.concat(Stream.of("world.shape=planet", "world.radius=1000"), Stream.of(more))
                        .toArray(String[]::new));
    }
}
