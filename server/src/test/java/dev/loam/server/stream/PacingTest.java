package dev.loam.server.stream;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.storage.StorageException;
import dev.loam.server.world.Arrival;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The window, on links of several kinds, with a view of about 16 MB to send. */
class PacingTest {
    private static final BlockPos HOME = new BlockPos(0, 0, 0);
    private static final long MILLISECOND_NANOS = 1_000_000;

    /** The noise has sand and water in mid-air. */
    private final Env env = new Env("loading.distance=256", "modules.disabled=sandbox");

    @BeforeEach
    void storeTerrain() throws StorageException {
        Set<ChunkPos> view = env.join("surveyor").sphere(8);
        env.stop();
        env.storeNoise(view);
        env.start();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 50, 150})
    void onOneMegabitEditsAreAnsweredWithinHalfASecondWhileTerrainFillsTheLink(int roundTripMillis) {
        MockClient ann = join(1e6, roundTripMillis);
        while (env.nowNanos() < TimeUnit.SECONDS.toNanos(20)) {
            assertThat(millisToAnswer(ann)).isLessThan(500);
        }
        assertThat(ann.hasWholeView()).isFalse();
        assertThat(ann.link.bytesReceived() * 8 / 20.0).isGreaterThan(0.9e6);
    }

    @Test
    void aLongRoundTripStillFillsFiftyMegabits() {
        MockClient ann = join(50e6, 150);
        runMillis(2000);
        long before = ann.link.bytesReceived();
        runMillis(1000);
        assertThat(ann.hasWholeView()).isFalse();
        assertThat((ann.link.bytesReceived() - before) * 8.0).isGreaterThan(0.95 * 50e6);
    }

    @Test
    void theWindowFollowsALinkThatSlowsDown() {
        MockClient ann = join(20e6, 20);
        runMillis(1000);
        ann.link.shape(1e6, Duration.ofMillis(20));
        runMillis(10_000);
        assertThat(millisToAnswer(ann)).isLessThan(500);
    }

    @Test
    void aClientThatStopsReadingCostsLittleAndIsDroppedWhileOthersPlayOn() {
        MockClient deaf = env.connect(new Arrival("deaf", Set.of(), 0, null));
        deaf.link.setStalled(true);
        MockClient ann = env.join("ann");
        BlockChange[] changes = Collections.nCopies(4096, set(HOME, 1)).toArray(BlockChange[]::new);
        for (int second = 0; second < 32; second++) {
            assertThat(env.await(ann.edit(changes))).isEqualTo(COMMITTED);
            env.run(Duration.ofSeconds(1));
        }
        assertThat(deaf.link.bytesOnTheWay()).isLessThan(128 << 10);
        deaf.link.setStalled(false);
        env.tick();
        assertThat(deaf.dropped()).isEqualTo(Disconnect.Reason.TIMED_OUT);
        assertThat(ann.hasWholeView()).isTrue();
    }

    @Test
    void aClientThatMissedDeltasGetsTheChunkAgain() {
        MockClient slow = join(1e6, 20);
        MockClient ann = env.join("ann");
        slow.link.setStalled(true);
        for (int edit = 0; edit < 8; edit++) {
            int block = edit % 6;
            env.await(ann.edit(IntStream.range(0, 4096)
                    .mapToObj(i -> set(HOME.chunk().block(i), block))
                    .toArray(BlockChange[]::new)));
        }
        slow.link.setStalled(false);
        runMillis(3000);
        assertThat(env.count("loam.chunks.resent")).isPositive();
        assertThat(slow.chunks.voxels(HOME.chunk())).isEqualTo(ann.chunks.voxels(HOME.chunk()));
    }

    @Test
    void terrainWaitsForAnUnwritableSocket() {
        MockClient ann = env.connect(new Arrival("ann", Set.of(), 64, null));
        ann.link.setWritable(false);
        env.ticks(5);
        assertThat(ann.chunks.positions()).isEmpty();
        ann.link.setWritable(true);
        env.settle();
        assertThat(ann.hasWholeView()).isTrue();
    }

    @Test
    void creditThatAnswersNoMarkEndsTheConnection() {
        MockClient ann = join(1e6, 20);
        ann.stream().credit(7);
        env.runUntil(() -> !ann.isConnected());
        assertThat(ann.dropped()).isEqualTo(Disconnect.Reason.PROTOCOL_ERROR);
    }

    private MockClient join(double bitsPerSecond, int roundTripMillis) {
        MockClient client = env.connect(new Arrival("slow", Set.of(Scope.EDIT), 0, null));
        client.link.shape(bitsPerSecond, Duration.ofMillis(roundTripMillis));
        while (client.welcome() == null) {
            runMillis(1);
        }
        return client;
    }

    private int millisToAnswer(MockClient client) {
        var answer = client.edit(set(HOME, 1));
        int millis = 0;
        for (; !answer.isDone() && millis < 10_000; millis++) {
            runMillis(1);
        }
        assertThat(answer).isCompletedWithValue(COMMITTED);
        return millis;
    }

    private void runMillis(int millis) {
        for (int i = 0; i < millis; i++) {
            env.settle();
            env.advance(MILLISECOND_NANOS);
        }
        env.settle();
    }
}
