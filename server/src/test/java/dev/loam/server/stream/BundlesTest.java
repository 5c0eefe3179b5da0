package dev.loam.server.stream;

import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.fixture.ClientChunks;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.world.Arrival;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Terrain that many join on, which goes out a page at a time. */
class BundlesTest {
    private static final BlockPos HOME = new BlockPos(0, 40, 0);
    private static final BlockPos FAR = HOME.plus(170, -20, 10);

    private final Env env =
            new Env("world.generator=hills", "world.seed=5", "loading.distance=192", "modules.disabled=sandbox");
    private MockClient first;

    @BeforeEach
    void letManyJoin() {
        first = join("first", HOME);
        assertThat(first.link.bundledFrames()).isZero();
        for (int i = 0; i < 8; i++) {
            join("passer" + i, HOME).leave();
        }
    }

    @Test
    void aJoinerWhoseViewCutsThePagesElsewhereGetsJustTheirOwnChunksOnceEach() {
        MockClient late = join("late", HOME.plus(40, -35, 0));

        assertThat(late.link.bundledFrames()).isPositive();
        assertThat(late.chunks.arrivals()).containsExactlyInAnyOrderElementsOf(late.sphere(6));
        for (ChunkPos chunk : late.sphere(6)) {
            if (first.chunks.has(chunk)) {
                assertThat(late.chunks.voxels(chunk)).isEqualTo(first.chunks.voxels(chunk));
            }
        }
    }

    @Test
    void anEditReachesThoseWhoJoinAfterIt() {
        MockClient builder = join("builder", FAR);
        int other = first.chunks.block(FAR) == 0 ? env.id("stone") : 0;
        assertThat(env.await(builder.edit(set(FAR, other)))).isEqualTo(EditResult.Status.COMMITTED);

        for (int i = 0; i < 8; i++) {
            MockClient late = join("late" + i, HOME);
            assertThat(late.chunks.block(FAR)).isEqualTo(other);
            late.leave();
        }
    }

    @Test
    void theClosestChunksStillComeFirstAndOnASlowLinkAllDo() {
        List<Long> fast = distances(join("fast", HOME));
        int close = (int) fast.stream().filter(squared -> squared <= 9).count();
        assertThat(fast.subList(0, close)).isNotEmpty().isSorted().allMatch(squared -> squared <= 9);

        MockClient slow = env.connect(new Arrival("slow", Set.of(), 0, Position.standingIn(HOME)));
        slow.link.shape(4e6, Duration.ofMillis(40));
        env.runUntil(() -> slow.welcome() != null && slow.hasWholeView());
        assertThat(distances(slow)).isSorted();
    }

    private MockClient join(String name, BlockPos at) {
        MockClient client = env.join(name, at);
        env.runUntil(client::hasWholeView);
        return client;
    }

    /** Of the chunks that are not uniform, in the order in which they came. */
    private static List<Long> distances(MockClient client) {
        return client.takeMessages().stream()
                .filter(ServerMessage::hasChunk)
                .map(message -> HOME.chunk()
                        .distanceSquared(ClientChunks.touchedBy(message).get(0)))
                .toList();
    }
}
