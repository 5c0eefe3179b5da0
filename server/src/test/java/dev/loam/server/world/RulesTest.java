package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.protocol.v1.EditResult.Status.NOT_IN_VIEW;
import static dev.loam.protocol.v1.EditResult.Status.NOT_PERMITTED;
import static dev.loam.protocol.v1.EditResult.Status.OUTSIDE_WORLD;
import static dev.loam.protocol.v1.EditResult.Status.OUT_OF_REACH;
import static dev.loam.protocol.v1.EditResult.Status.RATE_LIMITED;
import static dev.loam.protocol.v1.EditResult.Status.UNKNOWN_BLOCK;
import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
    private static final BlockPos HOME = new BlockPos(0, 0, 0);

    private final Env env = new Env("world.border=5000", "loading.distance=32");

    @Test
    void aWalkerAtTheLimitIsNeverCorrectedThoughTheirMovesComeInBursts() {
        MockClient ann = withScopes();
        for (int burst = 0; burst < 10; burst++) {
            env.run(Duration.ofSeconds(4));
            for (int i = 0; i < 80; i++) {
                ann.move(ann.position().plus(12 / 20.0, 0, 0));
            }
        }
        env.tick();
        assertThat(ann.corrections()).isZero();
        assertThat(where()).isEqualTo(ann.position());
    }

    @ParameterizedTest
    @CsvSource({
        "false, 20, 0, true",
        "false, 0, 20, true",
        "false, 0, -90, false",
        "false, 0, -200, true",
        "true, 70, 70, false",
        "true, 200, 0, true"
    })
    void speedIsLimitedByScopeAndDirection(boolean flies, double east, double up, boolean corrected) {
        MockClient ann = flies ? withScopes(Scope.FLY) : withScopes();
        for (int tick = 0; tick < 200; tick++) {
            ann.move(ann.position().plus(east / 20, up / 20, 0));
            env.tick();
        }
        assertThat(ann.corrections() > 0).isEqualTo(corrected);
    }

    @Test
    void movesMadeBeforeACorrectionArrivedAreIgnored() {
        MockClient ann = withScopes();
        Position start = ann.position();
        ann.move(start.plus(100, 0, 0));
        ann.move(start.plus(101, 0, 0));
        ann.move(start.plus(1, 0, 0));
        env.tick();
        assertThat(ann.corrections()).isEqualTo(1);
        assertThat(where()).isEqualTo(start).isEqualTo(ann.position());
        ann.move(start.plus(2, 0, 0));
        assertThat(where()).isEqualTo(start.plus(2, 0, 0));
    }

    @Test
    void teleportingAndEditingNeedTheirScopes() {
        MockClient ann = env.join(new Arrival("ann", Set.of(Scope.FLY), 0, null));
        ann.teleport(HOME.plus(1, 0, 0));
        assertThat(env.await(ann.edit(set(HOME, 1)))).isEqualTo(NOT_PERMITTED);
        assertThat(ann.corrections()).isEqualTo(1);
        assertThat(where().block()).isEqualTo(HOME);
    }

    @Test
    void nobodyPassesTheBorderOrBuildsOutsideTheWorld() {
        BlockPos corner = new BlockPos(-5000, 511, 5000);
        MockClient ann = env.join("ann", corner);
        for (BlockPos outside :
                List.of(corner.plus(-1, 0, 0), corner.plus(0, 0, 1), new BlockPos(1, -5000, 511, 5000))) {
            ann.move(Position.standingIn(outside));
            env.tick();
            ann.teleport(outside);
            assertThat(env.await(ann.edit(set(outside, 1)))).isEqualTo(OUTSIDE_WORLD);
            assertThat(where().block()).isEqualTo(corner);
        }
        assertThat(env.await(ann.edit(set(corner.plus(0, 1, 0), 1)))).isEqualTo(OUTSIDE_WORLD);
        assertThat(env.await(ann.edit(set(corner, 1)))).isEqualTo(COMMITTED);
        assertThat(env.join("bob", corner.plus(-1, 0, 0)).position().block()).isEqualTo(HOME);
    }

    @Test
    void anEditMustBeInReachAndInView() {
        MockClient ann = env.join("ann");
        assertThat(env.await(ann.edit(set(HOME.plus(48, 0, 0), 1)))).isEqualTo(COMMITTED);
        assertThat(env.await(ann.edit(set(HOME, 1), set(HOME.plus(48, 1, 0), 1))))
                .isEqualTo(OUT_OF_REACH);
        assertThat(env.await(ann.edit(set(HOME, 1), set(HOME.plus(-33, 0, 0), 1))))
                .isEqualTo(NOT_IN_VIEW);
        assertThat(env.block(HOME)).isZero();
    }

    @Test
    void onlyKnownBlocksMayBePlaced() {
        MockClient ann = env.join("ann");
        int known = ann.welcome().getWorld().getBlocksCount();
        for (int block : new int[] {known, 65_536 + 1, -1}) {
            assertThat(env.await(ann.edit(set(HOME, block)))).isEqualTo(UNKNOWN_BLOCK);
        }
        assertThat(env.await(ann.edit(set(HOME, known - 1)))).isEqualTo(COMMITTED);
    }

    @Test
    void editsMayBurstForFiveSecondsWorthAndNoMore() {
        MockClient ann = env.join("ann");
        BlockChange[] halfASecond = Collections.nCopies(4096, set(HOME, 1)).toArray(BlockChange[]::new);
        var answers =
                IntStream.range(0, 11).mapToObj(i -> ann.edit(halfASecond)).toList();
        env.run(Duration.ofMillis(500));
        assertThat(answers.subList(0, 10)).allMatch(answer -> answer.getNow(null) == COMMITTED);
        assertThat(answers.get(10)).isCompletedWithValue(RATE_LIMITED);
        assertThat(env.await(ann.edit(halfASecond))).isEqualTo(COMMITTED);
    }

    @Test
    void loggingInAgainRefillsNoAllowance() {
        MockClient ann = withScopes(Scope.EDIT);
        ann.move(ann.position().plus(60, 0, 0));
        BlockChange[] halfASecond =
                Collections.nCopies(4096, set(HOME.plus(60, 0, 0), 1)).toArray(BlockChange[]::new);
        var answers =
                IntStream.range(0, 10).mapToObj(i -> ann.edit(halfASecond)).toList();
        env.tick();

        MockClient again = withScopes(Scope.EDIT);
        assertThat(env.await(again.edit(halfASecond))).isEqualTo(RATE_LIMITED);
        again.move(again.position().plus(60, 0, 0));
        env.tick();
        assertThat(again.corrections()).isEqualTo(1);
        assertThat(answers).allMatch(answer -> answer.getNow(null) == COMMITTED);
    }

    @Test
    void aSecondLoginReplacesTheFirst() {
        MockClient first = env.join("ann", HOME.plus(300, 0, 0));
        env.join("bob");
        MockClient second = env.join("ann");
        env.tick();
        assertThat(first.dropped()).isEqualTo(Disconnect.Reason.REPLACED);
        assertThat(second.position()).isEqualTo(first.position());
        assertThat(env.status().players()).isEqualTo(2);
    }

    @Test
    void aSecondLoginReplacesOneThatIsStillBeingRead() {
        env.workers.pause();
        MockClient first = env.join("ann");
        MockClient second = env.join("ann");
        env.workers.resume();
        env.tick();
        assertThat(first.dropped()).isEqualTo(Disconnect.Reason.REPLACED);
        assertThat(second.hasWholeView()).isTrue();
        assertThat(env.status().players()).isEqualTo(1);
    }

    private MockClient withScopes(Scope... scopes) {
        return env.join(new Arrival("ann", Set.of(scopes), 0, null));
    }

    private Position where() {
        env.tick();
        return env.await(env.admin().players()).get(0).position();
    }
}
