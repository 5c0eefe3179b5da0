package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.CHUNK_UNAVAILABLE;
import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.protocol.v1.EditResult.Status.UNEXPECTED_BLOCK;
import static dev.loam.server.fixture.MockClient.set;
import static dev.loam.server.fixture.MockClient.swap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.storage.Table;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EditsTest {
    private static final int STONE = 1;
    private static final BlockPos HERE = new BlockPos(1, 1, 1);
    private static final BlockPos NEXT_CHUNK = new BlockPos(-1, 1, 1);
    private static final BlockPos AWAY = new BlockPos(10_000, 0, 0);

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

    @Test
    void twoEnterNewTerrainAndOneEditsAtOnce() {
        MockClient ann = env.join("ann");
        MockClient bob = env.join("bob");
        env.workers.pause();
        ann.teleport(AWAY);
        bob.teleport(AWAY);
        var answer = ann.edit(set(AWAY, STONE));
        env.ticks(3);
        env.workers.resume();
        assertThat(env.await(answer)).isEqualTo(COMMITTED);
        assertThat(List.of(ann, bob)).allMatch(client -> client.chunks.block(AWAY) == STONE);
        assertThat(InterestTest.loads(env)).isEqualTo(2 * 33);
        env.crash();
        env.start();
        assertThat(env.block(AWAY)).isEqualTo(STONE);
    }

    @Test
    void oneUnexpectedBlockRefusesAWholeEditAcrossChunks() {
        MockClient ann = env.join("ann");
        assertThat(env.await(ann.edit(set(HERE, STONE), swap(NEXT_CHUNK, STONE, 2))))
                .isEqualTo(UNEXPECTED_BLOCK);
        assertThat(List.of(env.block(HERE), env.block(NEXT_CHUNK))).containsExactly(0, 0);
        assertThat(env.await(ann.edit(set(HERE, STONE), swap(NEXT_CHUNK, 0, 2))))
                .isEqualTo(COMMITTED);
        assertThat(List.of(ann.chunks.block(HERE), ann.chunks.block(NEXT_CHUNK)))
                .containsExactly(STONE, 2);
    }

    @Test
    void aRetryIsRefusedOnlyOnceItsFirstTryIsDurable() {
        MockClient ann = env.join("ann");
        env.writer.pause();
        var first = ann.edit(swap(HERE, 0, STONE));
        env.tick();
        var retry = env.join("ann").edit(swap(HERE, 0, STONE));
        env.ticks(5);
        assertThat(List.of(first, retry)).noneMatch(CompletableFuture::isDone);
        env.writer.resume();
        assertThat(env.await(retry)).isEqualTo(UNEXPECTED_BLOCK);
        assertThat(env.block(HERE)).isEqualTo(STONE);
    }

    @Test
    void anEditDoesNotOvertakeAnEarlierOneThatWaitsForAChunk() {
        MockClient ann = env.join("ann");
        env.workers.pause();
        ann.teleport(new BlockPos(40, 0, 0));
        BlockPos loaded = new BlockPos(40, 0, 0);
        var first = ann.edit(set(loaded, STONE), set(new BlockPos(70, 0, 32), STONE));
        var second = ann.edit(swap(loaded, STONE, 2));
        env.ticks(3);
        assertThat(first).isNotDone();
        env.workers.resume();
        assertThat(List.of(env.await(first), env.await(second))).containsOnly(COMMITTED);
    }

    @Test
    void anEditWhoseChunkNeverLoadsIsRefused() {
        MockClient ann = env.join("ann");
        env.workers.pause();
        ann.teleport(AWAY);
        assertThat(env.await(ann.edit(set(AWAY, STONE)))).isEqualTo(CHUNK_UNAVAILABLE);
        env.workers.resume();
        assertThat(env.block(AWAY)).isZero();
    }

    @Test
    void aDamagedChunkRefusesEditsWhileTheRestPlaysOn() {
        env.await(env.join("ann").edit(set(HERE, STONE)));
        env.stop();
        env.store.corrupt(Table.CHUNK, env.store.keys(Table.CHUNK).get(0));
        env.start();
        MockClient ann = env.join("ann");
        assertThat(ann.hasWholeView()).isTrue();
        assertThat(ann.chunks.isUnavailable(HERE.chunk())).isTrue();
        assertThat(env.await(ann.edit(set(NEXT_CHUNK, 2), set(HERE, 2)))).isEqualTo(CHUNK_UNAVAILABLE);
        assertThat(env.await(ann.edit(swap(NEXT_CHUNK, 0, 2)))).isEqualTo(COMMITTED);
    }
}
