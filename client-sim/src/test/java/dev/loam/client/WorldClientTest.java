package dev.loam.client;

import static dev.loam.client.Peer.chunk;
import static dev.loam.client.Peer.delta;
import static dev.loam.client.Peer.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.loam.client.Disconnection.Cause;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ContentHash;
import dev.loam.protocol.Frames;
import dev.loam.protocol.PlayerStates;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Correction;
import dev.loam.protocol.v1.Crowd;
import dev.loam.protocol.v1.DataChanges;
import dev.loam.protocol.v1.Datum;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Mark;
import dev.loam.protocol.v1.Offer;
import dev.loam.protocol.v1.OfferedChunks;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.protocol.v1.Pong;
import dev.loam.protocol.v1.Rendering;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Voxels;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorldClientTest {
    private static final Position START = Position.standingIn(new BlockPos(0, 0, 0));
    private static final ChunkPos HOME = new ChunkPos(0, 0, 0);
    private static final Voxels AIR = VoxelCodec.uniform(0);

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private Peer server;
    private WorldClient client;

    WorldClientTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        listener.close();
        if (server != null) {
            server.close();
        }
    }

    @Test
    void theLocalWorldFollowsDeltasPastEveryLimitOfItsCaches() throws IOException {
        logIn(options -> options);
        Random random = new Random(1);
        char[] truth = new char[ChunkPos.VOLUME];
        server.send(chunk(HOME, 0, AIR));
        for (int revision = 0; revision < 10_000; revision += 500) {
            List<Integer> changes = new ArrayList<>();
            random.ints(500, 0, ChunkPos.VOLUME).forEach(index -> changes.add(Changes.pack(index, random.nextInt(3))));
            changes.forEach(change -> Changes.apply(change, truth));
            server.send(delta(HOME, revision, changes));
            server.send(delta(HOME, revision, changes));
            settle();
            for (int x = 0; x < ChunkPos.SIZE; x++) {
                assertThat(client.world().block(new BlockPos(x, 0, 0))).hasValue(truth[x]);
            }
        }
        assertThat(client.world().voxels(HOME).orElseThrow()).isEqualTo(truth);
        assertThat(client.world().revision(HOME)).hasValue(10_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void lightAndFullClientsHoldTheSameChunksAndRevisions(boolean light) throws IOException {
        logIn(options -> options.keepVoxels(!light));
        List<ChunkPos> chunks = List.of(
                HOME, new ChunkPos(0, 1, 0), new ChunkPos(-1, 0, 0), new ChunkPos(3, 1L << 50, -2, -(1L << 50)));
        for (ChunkPos at : chunks) {
            ServerMessage.Builder withChanges = chunk(at, 299, AIR);
            withChanges.getChunkBuilder().addChanges(1);
            server.send(at.y() == 0 ? chunk(at, 300, AIR) : withChanges);
            server.send(delta(at, 300, List.of(1, 2)));
        }
        ChunkPos gone = new ChunkPos(5, 0, 5);
        ChunkPos damaged = new ChunkPos(6, 0, 5);
        server.send(chunk(gone, 0, AIR));
        server.send(message().setUnload(gone.page().chunkSet(1L << gone.slot())));
        server.send(message().setUnavailable(damaged.page().chunkSet(1L << damaged.slot())));
        settle();

        assertThat(chunks)
                .allSatisfy(at -> assertThat(client.world().revision(at)).hasValue(302));
        assertThat(client.world().heldChunks())
                .containsAll(chunks)
                .contains(damaged)
                .hasSize(5);
        assertThat(client.world().isUnavailable(damaged)).isTrue();
        assertThat(client.world().block(damaged.origin())).isEmpty();
    }

    @Test
    void aViewWithAHoleIsNotWholeWhateverTheServerSays() throws IOException {
        logIn(options -> options);
        var whole = client.wholeView();
        server.send(Peer.viewComplete(HOME, 0));
        settle();
        assertThat(whole).isNotDone();

        server.send(chunk(HOME, 0, AIR));
        server.send(Peer.viewComplete(HOME, 0));
        assertThat(whole).succeedsWithin(Duration.ofSeconds(10));
    }

    @Test
    void movesRepeatTheNumberOfTheLastCorrection() throws IOException {
        logIn(options -> options);
        Position back = START.plus(3, 0, 0);
        server.send(message().setCorrection(Correction.newBuilder().setNumber(7).setPose(back.toWire())));
        settle();
        assertThat(client.position()).isEqualTo(back);
        client.move(START);
        assertThat(server.receive().getMove().getCorrection()).isEqualTo(7);
    }

    @Test
    void aCreditForTerrainDoesNotWaitForAManualFlush() throws IOException {
        logIn(ClientOptions::manualFlush);
        server.send(chunk(HOME, 0, AIR));
        server.send(Peer.viewComplete(HOME, 0));
        server.send(message().setMark(Mark.newBuilder().setId(9)));
        assertThat(server.receive().getCredit().getMark()).isEqualTo(9);
    }

    @Test
    void aClientThatStopsReadingAnswersNothingUntilItResumes() throws IOException {
        logIn(options -> options.listener(new ClientListener() {
            @Override
            public void onWelcome(WorldClient welcomed) {
                welcomed.setReading(false);
            }
        }));
        server.send(message().setMark(Mark.newBuilder().setId(9)));
        server.socket().setSoTimeout(200);
        assertThatThrownBy(server::receive).hasMessageContaining("timed out");

        server.socket().setSoTimeout(0);
        client.setReading(true);
        assertThat(server.receive().getCredit().getMark()).isEqualTo(9);
    }

    @Test
    void whatIsWaitingFailsWithTheServersReason() throws IOException {
        logIn(options -> options);
        var waiting = List.of(client.wholeView(), client.ping(), client.setBlock(START.block(), 1));
        server.send(message()
                .setDisconnect(Disconnect.newBuilder()
                        .setReason(Disconnect.Reason.KICKED)
                        .setDetail("bye")));
        assertThat(waiting)
                .allSatisfy(future -> assertThatThrownBy(future::join).hasRootCauseMessage("kicked: bye"));
        assertThatThrownBy(client.ping()::join).hasRootCauseMessage("kicked: bye");
    }

    @Test
    void aSilentServerFailsTheLoginInTime() {
        var login = options().loginTimeout(Duration.ofMillis(50)).connect();
        assertThatThrownBy(login::join).hasMessageContaining("did not answer the login");
    }

    @Test
    void aHostMayBeNamedAndOneThatIsUnknownFailsTheLogin() throws IOException {
        var login = WorldClient.to("localhost", listener.getLocalPort()).connect();
        server = new Peer(listener.accept());
        server.send(Peer.welcome(1, START, 0));
        login.join().close();

        // The JDK refuses this name without asking a name server.
        assertThatThrownBy(WorldClient.to("[none", 1).connect()::join).hasMessageContaining("is unknown");
    }

    /** The socket fills, so that some writes go through whole, one in part, and the rest wait. */
    @Test
    void messagesKeepTheirOrderWhenTheServerReadsLate() throws IOException {
        logIn(ClientOptions::manualFlush);
        int count = 300;
        for (int i = 0; i < count; i++) {
            var unused = client.request("" + i, ByteString.copyFrom(new byte[i % 7 == 6 ? 70_000 : 40_000]));
            client.flush();
        }
        for (int i = 0; i < count; i++) {
            assertThat(server.receive().getGameRequest().getChannel()).isEqualTo("" + i);
            client.move(START);
            client.flush();
        }
        for (int i = 0; i < count; i++) {
            assertThat(server.receive().hasMove()).isTrue();
        }
    }

    @Test
    void aRequestThatTheServerWouldDropTheClientForIsRefusedUnsent() throws IOException {
        logIn(options -> options);
        ByteString payload = ByteString.copyFrom(new byte[Protocol.MAX_CLIENT_MESSAGE_BYTES]);
        assertThat(client.request("c", payload).join().getStatus()).isEqualTo(EditResult.Status.BAD_SIZE);
        settle();
    }

    @Test
    void whatIsMissingIsCountedAsAWalkOverEveryChunkWouldCountIt() throws IOException {
        logIn(ClientOptions::light);
        Random random = new Random(1);
        List<ChunkPos> all = new ArrayList<>();
        for (int i = 0; i < 25 * 25 * 4; i++) {
            all.add(new ChunkPos(i % 25 - 12, i / 625 - 1, i / 25 % 25 - 12));
            if (random.nextInt(3) > 0) {
                server.send(chunk(all.get(i), 0, AIR));
            }
        }
        settle();
        for (int i = 0; i < 100; i++) {
            ChunkPos center = new ChunkPos(random.nextInt(-4, 5), random.nextInt(-9, 10), random.nextInt(-4, 5));
            int radius = random.nextInt(9);
            assertThat(all)
                    .filteredOn(at -> at.distanceSquared(center) <= (long) radius * radius
                            && !client.world().holds(at))
                    .hasSize(client.world().missing(center, radius));
        }
    }

    @Test
    void entitiesRenderingAndTheWorldsDataReachTheProgram() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        logIn(options -> options.listener(new ClientListener() {
            @Override
            public void onEntityMoved(SeenEntity entity) {
                heard.add(entity.kind() + " at " + entity.position().block());
            }

            @Override
            public void onEntityLeft(SeenEntity entity) {
                heard.add(entity.id() + " left");
            }

            @Override
            public void onRendering(Rendering rendering) {
                heard.add("draw " + rendering.getDistance());
            }
        }));
        ByteBuffer state = ByteBuffer.allocate(PlayerStates.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        state.putLong(PlayerStates.head(3, START)).putLong(PlayerStates.place(START.plus(2, 0, 0)));
        ByteString rain = ByteString.copyFromUtf8("rain");
        server.send(message()
                .setCrowd(Crowd.newBuilder()
                        .addEntered(PlayerEntered.newBuilder()
                                .setId(3)
                                .setEntity(77)
                                .setName("sheep"))
                        .setStates(ByteString.copyFrom(state.array()))));
        server.send(message().setCrowd(Crowd.newBuilder().addLeft(3)));
        server.send(message().setRendering(Rendering.newBuilder().setDistance(90)));
        server.send(message()
                .setWorldData(DataChanges.newBuilder()
                        .addData(Datum.newBuilder().setKey("sky").setValue(rain))));
        settle();

        assertThat(heard).containsExactly("sheep at block 2,0,0", "77 left", "draw 90");
        assertThat(client.data().ofWorld("sky")).hasValue(rain);
    }

    @Test
    void anUnknownBlockAmongEncodedVoxelsIsFoundWhenTheyAreRead() throws IOException {
        logIn(options -> options);
        char[] voxels = new char[ChunkPos.VOLUME];
        voxels[9000] = 3;
        server.send(chunk(HOME, 0, VoxelCodec.encode(voxels)));
        settle();
        assertThatThrownBy(() -> client.world().voxels(HOME)).hasMessageContaining("block id 3");
    }

    @Test
    void aKindOfMessageFromALaterVersionIsSkipped() throws IOException {
        logIn(options -> options);
        server.send(new byte[] {3, (byte) 0xFA, 0x07, 0});
        settle();
        assertThat(client.disconnected()).isNotDone();
    }

    @Test
    void badVoxelsEndTheConnectionWhenTheyAreRead() throws IOException {
        logIn(options -> options);
        server.send(chunk(
                HOME,
                0,
                Voxels.newBuilder().setEncoded(ByteString.copyFromUtf8("junk")).build()));
        settle();
        assertThatThrownBy(() -> client.world().block(START.block())).isInstanceOf(ProtocolException.class);
        assertThat(client.disconnected().join().cause()).isEqualTo(Cause.BAD_SERVER);
    }

    static Stream<Named<byte[]>> badBytes() {
        Crowd.Builder stateless =
                Crowd.newBuilder().addEntered(PlayerEntered.newBuilder().setId(1));
        return Stream.of(
                Named.of("a huge length", new byte[] {-1, -1, -1, 127}),
                Named.of("no protobuf", new byte[] {2, 0x1A, 100}),
                bad("a second welcome", Peer.welcome(1, START, 0)),
                bad("a gap", delta(HOME, 6, List.of(1))),
                bad("an overlap", delta(HOME, 4, List.of(1, 1))),
                bad("a delta without a chunk", delta(HOME.plus(1, 0, 0), 0, List.of(1))),
                bad("a change outside the chunk", delta(HOME, 5, List.of(-1))),
                bad("an unknown block", chunk(HOME, 0, VoxelCodec.uniform(3))),
                bad("a chunk out of space", chunk(new ChunkPos(Long.MAX_VALUE, 0, 0), 0, AIR)),
                bad("a huge view", Peer.viewComplete(HOME, 1 << 30)),
                bad("an unasked offer", offer(0, HOME, AIR)),
                bad("an unasked pong", message().setPong(Pong.newBuilder().setId(5))),
                bad("a player without a state", message().setCrowd(stateless)));
    }

    @ParameterizedTest
    @MethodSource("badBytes")
    void aServerThatBreaksTheProtocolIsLeft(byte[] bytes) throws IOException {
        logIn(options -> options);
        server.send(chunk(HOME, 5, AIR));
        server.send(bytes);
        assertThat(client.disconnected().join().cause()).isEqualTo(Cause.BAD_SERVER);
        assertThat(server.receive()).isNull();
    }

    @Test
    void anOfferFromTheLastWorldIsAnsweredAndNotShownInTheNext(@TempDir Path folder) throws IOException {
        char[] voxels = new char[ChunkPos.VOLUME];
        voxels[0] = 1;
        Voxels encoded = VoxelCodec.encode(voxels);
        try (ChunkCache cache = ChunkCache.open(folder)) {
            logIn(options -> options.cache(cache));
            server.send(chunk(HOME.plus(1, 0, 0), 0, encoded));
            ServerMessage.Builder next = Peer.welcome(1, START, 0);
            next.getWelcomeBuilder().setVisit(1);
            ByteString both = ByteString.copyFrom(
                            Frames.of(offer(7, HOME, encoded).build()))
                    .concat(ByteString.copyFrom(Frames.of(next.build())));
            server.send(both.toByteArray());
            assertThat(server.receive().getFetch().getOffer()).isEqualTo(7);
            settle();
            assertThat(client.world().heldCount()).isZero();

            server.send(offer(8, HOME, encoded));
            assertThat(server.receive().getFetch().getSlotsList()).containsExactly(0L);
            assertThat(client.world().voxels(HOME))
                    .hasValueSatisfying(held -> assertThat(held).isEqualTo(voxels));

            ServerMessage.Builder malformed = offer(9, HOME, encoded);
            malformed.getOfferBuilder().getGroupsBuilder(0).clearHashes();
            server.send(malformed);
            assertThat(client.disconnected().join().cause()).isEqualTo(Cause.BAD_SERVER);
        }
    }

    private static ServerMessage.Builder offer(int id, ChunkPos at, Voxels voxels) {
        return message()
                .setOffer(Offer.newBuilder()
                        .setId(id)
                        .addGroups(OfferedChunks.newBuilder()
                                .setChunks(at.page().chunkSet(1L << at.slot()))
                                .setHashes(ContentHash.of(voxels.getEncoded()))));
    }

    private static Named<byte[]> bad(String name, ServerMessage.Builder message) {
        return Named.of(name, Frames.of(message.build()));
    }

    private ClientOptions options() {
        return WorldClient.to(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    private void logIn(UnaryOperator<ClientOptions> settings) throws IOException {
        var login = settings.apply(options().token("secret")).connect();
        server = new Peer(listener.accept());
        server.socket().setTcpNoDelay(true);
        assertThat(server.receive().getLogin().getToken()).isEqualTo("secret");
        server.send(Peer.welcome(1, START, 0));
        client = login.join();
    }

    /** Returns once the client has handled all that was sent. */
    private void settle() throws IOException {
        var ping = client.ping();
        server.send(message()
                .setPong(Pong.newBuilder().setId(server.receive().getPing().getId())));
        ping.join();
    }
}
