package dev.loam.server.world;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.protocol.v1.EditResult.Status.STORAGE_UNAVAILABLE;
import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MemoryStore.WriteFault;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.storage.Table;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SavingTest {
    private static final BlockPos HERE = new BlockPos(1, 1, 1);
    private static final BlockPos AWAY = new BlockPos(10_000, 0, 0);

    private final Env env = new Env("loading.cache_size=0", "saving.snapshot_delay=1s");
    private final MockClient ann = env.join("ann");

    @Test
    void aCleanChunkUnloadsWithNoWrite() {
        long writes = env.store.writes();
        ann.teleport(AWAY);
        env.run(Duration.ofSeconds(5));
        assertThat(why().state()).isEqualTo("absent");
        assertThat(env.store.writes()).isEqualTo(writes);
    }

    @Test
    void aDirtyChunkStaysWhileWritesFailAndIsThenReadBack() {
        env.await(ann.edit(set(HERE, 1), set(HERE, 2), set(HERE.plus(1, 0, 0), 3)));
        env.store.failWrites(() -> WriteFault.BEFORE_APPLYING);
        ann.teleport(AWAY);
        env.run(Duration.ofMinutes(1));
        assertThat(why().state()).isEqualTo("resident");
        assertThat(why().changesSinceSave()).isEqualTo(3);
        assertThat(env.status().storageFailure()).isEqualTo("the disk failed");

        env.store.heal();
        env.run(Duration.ofSeconds(3));
        assertThat(why().state()).isEqualTo("absent");
        ann.teleport(HERE);
        env.tick();
        assertThat(ann.chunks.block(HERE)).isEqualTo(2);
        assertThat(env.count("loam.chunk.loads", "source", "disk")).isEqualTo(1);
    }

    @Test
    void anEditDuringASaveLeavesTheChunkDirty() {
        env.await(ann.edit(set(HERE, 1)));
        env.writer.pause();
        env.runUntil(() -> env.writer.waiting() > 0);
        var answer = ann.edit(set(HERE, 2), set(HERE, 3));
        env.tick();
        assertThat(why().changesSinceSave()).isEqualTo(3);
        env.writer.resume();
        env.await(answer);
        assertThat(why().changesSinceSave()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"BEFORE_APPLYING", "AFTER_APPLYING"})
    void theNewestEditOutlivesSlowAndFailingSaves(WriteFault fault) {
        env.writer.pause();
        var first = ann.edit(set(HERE, 1));
        env.tick();
        var second = ann.edit(set(HERE, 2));
        env.tick();
        env.store.failWrites(() -> fault);
        env.writer.resume();
        env.run(Duration.ofSeconds(10));
        assertThat(first).isNotDone();
        assertThat(env.await(ann.edit(set(HERE, 3)))).isEqualTo(STORAGE_UNAVAILABLE);

        env.store.heal();
        assertThat(List.of(env.await(first), env.await(second))).containsOnly(COMMITTED);
        env.crash();
        env.start();
        assertThat(env.block(HERE)).isEqualTo(2);
    }

    @Test
    void aPlayerWhoComesBackAfterAnyDelayNeverSeesAnOlderBlock() {
        for (int delayTicks = 0; delayTicks < 30; delayTicks++) {
            int block = 1 + delayTicks % 5;
            MockClient editor = env.join("ann");
            env.await(editor.edit(set(HERE, block)));
            editor.leave();
            env.ticks(delayTicks);
            assertThat(env.join("ann").chunks.block(HERE)).isEqualTo(block);
        }
        assertThat(env.count("loam.chunk.loads", "source", "disk")).isPositive();
    }

    @Test
    void aStopSavesEverythingAndAPlayerComesBackWhereTheyLeft() {
        var answer = ann.edit(set(HERE, 1));
        ann.teleport(Position.standingIn(AWAY).facing(1, 0.5f));
        ann.link.carry();
        env.stop();
        assertThat(answer).isCompletedWithValue(COMMITTED);
        assertThat(env.store.keys(Table.JOURNAL)).isEmpty();
        env.start();
        assertThat(env.join("ann").position()).isEqualTo(ann.position());
        assertThat(env.block(HERE)).isEqualTo(1);
    }

    @Test
    void aStopAnswersWhatWasWaitingForChunks() {
        env.workers.pause();
        ann.teleport(AWAY);
        var edit = ann.edit(set(AWAY, 1));
        var read = env.admin().block(AWAY);
        env.tick();
        env.stop();
        assertThat(edit).isCompletedWithValue(STORAGE_UNAVAILABLE);
        assertThat(read).isCompletedExceptionally();
    }

    @Test
    void pregenerationStoresWhatIsNotUniformAndSparesEdits() {
        BlockPos ground = HERE.plus(0, -2, 0);
        env.await(ann.edit(set(ground, 0)));
        List<ColumnPos> columns = List.of(new ColumnPos(0, 0), new ColumnPos(50, 0));
        assertThat(env.await(env.admin().pregenerate(columns))).isEqualTo(1);
        env.run(Duration.ofSeconds(2));
        assertThat(env.await(env.admin().pregenerate(columns))).isZero();
        env.crash();
        env.start();
        assertThat(env.block(ground)).isZero();
    }

    @Test
    void pregeneratingOffTheWorldIsRefused() {
        assertThatThrownBy(() -> env.await(env.admin().pregenerate(List.of(new ColumnPos(1, 0, 0)))))
                .hasMessageContaining("outside the world");
    }

    private Holders why() {
        return env.await(env.admin().why(HERE.chunk()));
    }
}
