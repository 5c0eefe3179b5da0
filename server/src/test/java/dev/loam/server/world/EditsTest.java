package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import org.junit.jupiter.api.Test;

class EditsTest {
    private static final int STONE = 1;
    private static final BlockPos HERE = new BlockPos(1, 1, 1);

    private final Env env = new Env();

    @Test
    void nobodyHearsOfAnEditUntilItWouldSurviveACrash() {
        MockClient ann = env.join("ann");
        MockClient bob = env.join("bob");
        env.writer.pause();
        var answer = ann.edit(set(HERE, STONE));
        env.ticks(5);
        assertThat(answer).isNotDone();
        assertThat(bob.chunks.block(HERE)).isZero();
        assertThat(env.join("cat").chunks.block(HERE)).isZero();

        env.writer.resume();
        assertThat(env.await(answer)).isEqualTo(COMMITTED);
        assertThat(bob.chunks.block(HERE)).isEqualTo(STONE);
        env.crash();
        env.start();
        assertThat(env.block(HERE)).isEqualTo(STONE);
    }
}
