package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.server.api.Entity;
import dev.loam.server.api.Key;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.world.Neighbourhood;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntitiesTest {
    private static final Key<Long> STEPS = Key.ofLong("test:steps");
    private static final Key<String> COLOUR = Key.ofString("test:colour").shared();
    private static final Position START = Position.standingIn(new BlockPos(28, 0, 5));

    private final Env env = TestModule.env(setup -> {
        setup.entity("statue", (world, entity) -> {});
        setup.entity("runner", (world, entity) -> {
            if (entity.moveTo(entity.position().plus(1, 0, 0))) {
                entity.data().set(STEPS, entity.data().get(STEPS).orElse(0L) + 1);
            }
        });
    });

    @Test
    void anEntityTicksOnceATickInTheZoneAndStopsAtUnloadedChunks() {
        env.hold(0, true);
        env.hold(1, true);
        long id = env.ask(world -> world.spawn("runner", START).id());
        env.ticks(5);
        assertThat(x(id)).isEqualTo(28);
        env.hold(0, false);
        env.ticks(10);
        assertThat(x(id)).as("it has stepped out of the zone").isEqualTo(32);
        env.hold(1, false);
        long speed = env.ask(
                world -> world.entity(id).orElseThrow().position().block().x() - world.tick());
        env.ticks(10);
        assertThat(env.<Long>ask(world ->
                        world.entity(id).orElseThrow().position().block().x() - world.tick()))
                .isEqualTo(speed);
        env.ticks(40);
        assertThat(x(id)).isEqualTo(63);
    }

    @Test
    void anEntityIsNeitherLostNorDoubledByCrashesAndUnloadsAtABorder() {
        env.hold(0, false);
        env.hold(1, false);
        long id = env.ask(world -> world.spawn("runner", START).id());
        for (int i = 0; i < 8; i++) {
            env.ticks(2);
            env.crash();
            env.start();
            env.settle();
            List<Long> found = env.ask(world -> Stream.of(0, 1)
                    .flatMap(x -> world.entities(new ChunkPos(x, 0, 0)).stream())
                    .map(entity -> entity.position().block().x()
                            - entity.data().get(STEPS).orElse(0L))
                    .toList());
            assertThat(found).containsExactly(28L);
        }
        env.release(0);
        env.release(1);
        env.runUntilUnloaded();
        env.hold(1, true);
        assertThat(x(id)).isGreaterThan(32);
        assertThat(env.<Long>ask(
                        world -> world.spawn("statue", START.plus(9, 0, 0)).id()))
                .isEqualTo(id + 1);
    }

    @Test
    void playersSeeEntitiesComeMoveAndGoOnceThatIsOnDisk() {
        MockClient ann = env.join("ann", START.block());
        Entity statue = env.ask(world -> world.spawn("statue", START));
        String name = "statue#" + statue.id();
        env.ticks(2);
        assertThat(ann.crowd.seen()).containsOnly(Map.entry(name, START));

        env.writer.pause();
        var unused = env.admin().call(world -> statue.moveTo(START.plus(8, 0, 0)));
        env.ticks(5);
        assertThat(ann.crowd.seen()).containsOnly(Map.entry(name, START));
        env.writer.resume();
        env.act(world -> {
            statue.data().set(COLOUR, "green");
            statue.data().set(STEPS, 1L);
        });
        env.ticks(2);
        assertThat(ann.crowd.seen()).containsOnly(Map.entry(name, START.plus(8, 0, 0)));
        assertThat(ann.takeMessages().toString()).contains("green").doesNotContain(STEPS.name());

        env.act(world -> statue.remove());
        env.ticks(2);
        assertThat(ann.crowd.seen()).isEmpty();
    }

    @Test
    void entitiesTakeTurnsWhenTheBudgetIsShortAndNoneTicksTwiceInATick() {
        List<Long> ticked = new ArrayList<>();
        Env busy = TestModule.env(
                setup -> setup.entity("counter", (world, entity) -> ticked.add(entity.id())), "entities.per_tick=4");
        busy.hold(0, false);
        busy.act(world -> IntStream.range(0, 5).forEach(i -> world.spawn("counter", START)));
        ticked.clear();
        for (int tick = 1; tick <= 10; tick++) {
            busy.tick();
            assertThat(ticked).hasSize(4 * tick);
            assertThat(ticked.subList(4 * tick - 4, 4 * tick)).doesNotHaveDuplicates();
        }
        assertThat(ticked).allMatch(id -> Collections.frequency(ticked, id) == 8);
    }

    @ParameterizedTest
    @CsvSource({"20, 60", "60, 20"})
    void entitiesComeIntoSightAndLeaveItAtDistancesOfTheirOwn(int forEntities, int forPlayers) {
        Env seen = TestModule.env(
                setup -> setup.entity("statue", (world, entity) -> {}),
                "loading.distance=128",
                "entities.visibility_distance=" + forEntities,
                "entities.visibility_hysteresis=4",
                "visibility.distance=" + forPlayers);
        MockClient ann = seen.join("ann", START.block());
        seen.join("bob", START.block().plus(40, 0, 0));
        Entity statue = seen.ask(world -> world.spawn("statue", START.plus(forEntities + 5, 0, 0)));
        List<Boolean> inSight = new ArrayList<>();
        for (int beyond : List.of(-3, -5, 3, 5, -3)) {
            seen.act(world -> statue.moveTo(START.plus(forEntities + beyond, 0, 0)));
            seen.ticks(Neighbourhood.TURNS + 2);
            inSight.add(ann.crowd.seen().containsKey("statue#" + statue.id()));
            assertThat(ann.crowd.seen().containsKey("bob")).isEqualTo(forPlayers > 40);
        }
        assertThat(inSight).containsExactly(false, true, true, false, false);
        assertThat(ann.welcome().getLimits().getEntityLeaveDistance()).isEqualTo(forEntities + 4);
    }

    private long x(long id) {
        return env.ask(
                world -> world.entity(id).orElseThrow().position().block().x());
    }
}
