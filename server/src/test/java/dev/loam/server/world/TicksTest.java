package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TicksTest {
    private final Env env = new Env();

    @Test
    void aStepRunsTheTicksThatAreDueUpToItsLimitAndNeverMakesUpTheRest() {
        long dueNanos = env.world().step(env.nowNanos());
        long before = env.status().ticks();

        assertThat(env.world().step(dueNanos - 1, 5)).isEqualTo(dueNanos);
        assertThat(env.status().ticks()).isEqualTo(before);
        assertThat(env.world().step(dueNanos + 2 * World.TICK_NANOS, 5)).isEqualTo(dueNanos + 3 * World.TICK_NANOS);
        assertThat(env.status().ticks()).isEqualTo(before + 3);
        assertThat(env.world().step(dueNanos + 99 * World.TICK_NANOS, 5)).isEqualTo(dueNanos + 100 * World.TICK_NANOS);
        assertThat(env.status().ticks()).isEqualTo(before + 8);
    }

    @Test
    void aWorldIsAtRestOnlyWithNobodyInItAndNothingToSave() {
        env.runUntil(env.world()::isAtRest);
        env.place("stone", new BlockPos(0, 5, 0));
        env.run(Duration.ofSeconds(1));
        assertThat(env.world().isAtRest()).isFalse();

        env.run(Duration.ofSeconds(15));
        assertThat(env.world().isAtRest()).isTrue();
        env.join("ann");
        env.run(Duration.ofSeconds(1));
        assertThat(env.world().isAtRest()).isFalse();
    }

    @Test
    void anEditRightAfterAnotherIsCommittedInHalfATick() {
        Env env = new Env();
        MockClient ann = env.join("ann");
        env.ticks(3);
        env.advance(World.TICK_NANOS / 4);
        var first = ann.edit(MockClient.set(new BlockPos(1, -1, 1), 0));
        env.settle();
        assertThat(first).isCompleted();
        assertThat(env.world().nanosUntilCommit()).isEqualTo(Long.MAX_VALUE);

        var second = ann.edit(MockClient.set(new BlockPos(2, -1, 1), 0));
        env.settle();
        assertThat(second).isNotDone();
        assertThat(env.world().nanosUntilCommit()).isEqualTo(World.TICK_NANOS / 2);

        env.advance(World.TICK_NANOS / 2);
        env.step();
        env.settle();
        assertThat(second).isCompleted();
    }
}
