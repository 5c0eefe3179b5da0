package dev.loam.server.stream;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.server.fixture.MockClient.set;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Fetch;
import dev.loam.protocol.v1.Offer;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Key;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockCache;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.world.Arrival;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The mock's cache also checks, throughout, that nothing is said of a chunk while its offer is unanswered. */
class OffersTest {
    private static final BlockPos HOME = new BlockPos(5, 0, 5);
    private static final BlockPos GROUND = HOME.plus(0, -1, 0);
    private static final Key<String> SIGN = Key.ofString("test:sign").shared();

    private final Env env = new Env("world.generator=flat", "loading.distance=64");
    private final Map<ByteString, ByteString> kept = new HashMap<>();
    private MockClient builder;
    private MockCache cache;

    @BeforeEach
    void fillTheCache() {
        builder = connect("builder");
        env.settle();
        assertThat(kept).isNotEmpty();
    }

    @Test
    void aClientWithoutACacheIsOfferedNothing() {
        assertThat(env.join("plain", HOME).takeMessages()).noneMatch(ServerMessage::hasOffer);
    }

    @Test
    void changesAndSharedDataComeWithTheOffer() {
        build(GROUND, "stone");
        env.act(world -> world.data(GROUND).set(SIGN, "hello"));
        long fetched = env.count("loam.chunks.fetched");
        MockClient ann = connect("ann");
        env.settle();

        assertThat(env.count("loam.chunks.fetched")).isEqualTo(fetched);
        assertThat(ann.chunks.data(GROUND, SIGN)).contains("hello");
        build(GROUND.plus(1, 0, 0), "dirt");
        assertSameAsTheBuilder(ann);
    }

    @Test
    void aChunkThatChangesBeforeTheAnswerIsMadeGoodBeforeTheViewIsWhole() {
        MockClient ann = connectBusy();
        build(GROUND, "stone");
        assertThat(ann.hasWholeView()).isFalse();
        cache.setBusy(false);
        env.settle();

        assertThat(ann.hasWholeView()).isTrue();
        assertSameAsTheBuilder(ann);
    }

    @Test
    void chunksThatLeaveTheViewBeforeTheAnswerAreUnloaded() {
        MockClient ann = connectBusy();
        ann.teleport(HOME.plus(5000, 0, 0));
        env.ticks(2);
        cache.setBusy(false);
        env.settle();

        assertThat(ann.chunks.positions()).isEqualTo(ann.sphere(2));
    }

    @Test
    void aChunkThatLeavesChangesAndReturnsBeforeTheAnswerIsNotStale() {
        MockClient ann = connectBusy();
        ann.teleport(HOME.plus(5000, 0, 0));
        env.ticks(2);
        build(GROUND, "stone");
        ann.teleport(HOME);
        env.ticks(2);
        cache.setBusy(false);
        env.settle();

        assertThat(ann.chunks.positions()).isEqualTo(ann.sphere(2));
        assertSameAsTheBuilder(ann);
    }

    @Test
    void aClientThatDoesNotAnswerGetsOnlySoManyOffersAndCatchesUpLater() {
        MockClient ann = connectBusy();
        for (int jump = 1; jump <= Protocol.MAX_UNANSWERED_OFFERS + 5; jump++) {
            ann.teleport(HOME.plus(1000L * jump, 0, 0));
            env.run(Duration.ofMillis(250));
        }
        assertThat(cache.unanswered()).hasSize(Protocol.MAX_UNANSWERED_OFFERS);
        cache.setBusy(false);
        env.settle();

        assertThat(ann.hasWholeView()).isTrue();
        assertThat(ann.chunks.positions()).isEqualTo(ann.sphere(2));
    }

    @Test
    void fetchedChunksWaitForRoomInTheWindow() throws Exception {
        BlockPos away = HOME.plus(5000, 0, 0);
        MockClient ann = connect("ann");
        env.settle();
        env.storeNoise(
                ann.sphere(2).stream().map(chunk -> chunk.plus(156, 0, 0)).toList());
        kept.clear();
        cache.setBusy(true);
        ann.teleport(away);
        env.ticks(2);
        ann.link.setStalled(true);
        cache.setBusy(false);
        env.ticks(2);

        assertThat(ann.link.bytesOnTheWay()).isBetween(8L << 10, 64L << 10);
        ann.link.setStalled(false);
        env.runUntil(ann::hasWholeView);
        assertThat(ann.link.bytesReceived()).isGreaterThan(200 << 10);
    }

    @Test
    void aFetchOfWhatWasNotOfferedEndsTheConnection() {
        List<UnaryOperator<Fetch.Builder>> faults =
                List.of(fetch -> fetch.setOffer(999), fetch -> fetch.setSlots(0, -1), fetch -> fetch.addSlots(0));
        for (UnaryOperator<Fetch.Builder> fault : faults) {
            MockClient ann = connectBusy();
            Offer offer = cache.unanswered().get(0);
            Fetch.Builder fetch = Fetch.newBuilder().setOffer(offer.getId());
            offer.getGroupsList().forEach(group -> fetch.addSlots(0));
            assertDroppedFor(ann, fault.apply(fetch).build());
        }
        assertDroppedFor(builder, Fetch.getDefaultInstance());
        assertDroppedFor(env.join("plain"), Fetch.getDefaultInstance());
    }

    private void assertDroppedFor(MockClient client, Fetch fetch) {
        client.stream().fetch(fetch);
        env.runUntil(() -> !client.isConnected());
        assertThat(client.dropped()).isEqualTo(Disconnect.Reason.PROTOCOL_ERROR);
    }

    private void assertSameAsTheBuilder(MockClient client) {
        assertThat(client.chunks.voxels(GROUND.chunk())).isEqualTo(builder.chunks.voxels(GROUND.chunk()));
        assertThat(client.chunks.revision(GROUND.chunk())).isEqualTo(builder.chunks.revision(GROUND.chunk()));
    }

    private void build(BlockPos at, String block) {
        assertThat(env.await(builder.edit(set(at, env.id(block))))).isEqualTo(COMMITTED);
    }

    private MockClient connect(String name) {
        MockClient client = env.connect(new Arrival(name, EnumSet.allOf(Scope.class), 0, Position.standingIn(HOME)));
        cache = client.keepChunks(kept);
        return client;
    }

    private MockClient connectBusy() {
        MockClient client = connect("ann");
        cache.setBusy(true);
        env.runUntil(() -> !cache.unanswered().isEmpty());
        return client;
    }
}
