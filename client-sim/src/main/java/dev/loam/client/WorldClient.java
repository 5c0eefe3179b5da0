package dev.loam.client;

import com.google.protobuf.ByteString;
import dev.loam.client.Disconnection.Cause;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Edit;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.GameRequest;
import dev.loam.protocol.v1.Limits;
import dev.loam.protocol.v1.Rendering;
import dev.loam.protocol.v1.SetViewDistance;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.protocol.v1.Welcome;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;

/**
 * One player's connection to a Loam server. Any thread may call, and no call blocks. Futures complete on the
 * connection's event loop, and fail with {@link DisconnectedException} if the connection ends first. In a
 * cluster it follows redirects and reconnects by itself: see {@link ClientListener#onInterrupted}. On a planet, a move
 * or an edit that has run off its face is sent with its true address.
 *
 * <pre>{@code
 * try (WorldClient client = WorldClient.to("localhost", 7450).token(token).connect().join()) {
 *     client.wholeView().join();
 *     client.setBlock(client.position().block(), client.world().blockId("stone")).join();
 * }
 * }</pre>
 */
public final class WorldClient implements AutoCloseable {
    /** The server drops a client for a longer message. This leaves room for the request's id and the visit. */
    private static final int MAX_REQUEST_BYTES = Protocol.MAX_CLIENT_MESSAGE_BYTES - 32;

    private final Line line;
    private final CompletableFuture<WorldClient> loggedIn = new CompletableFuture<>();

    WorldClient(ClientOptions options) {
        line = new Line(options);
        ClientListener listener = options.listener;
        var unusedWelcome = line.welcomed.thenRun(() -> onWelcome(listener));
        var unusedEnd = line.ended.thenAccept(why -> onEnd(why, listener));
        line.open();
    }

    /** The start of a connection: set options on the result, then call {@link ClientOptions#connect}. */
    public static ClientOptions to(String host, int port) {
        return new ClientOptions(host, port);
    }

    public Welcome welcome() {
        return session().welcome;
    }

    /** The world that the player is in now: see {@link ClientListener#onWorldChanged}. */
    public LocalWorld world() {
        return session().world;
    }

    /** The players in range, by id: a live, read-only view. */
    public Map<Integer, OtherPlayer> players() {
        return line.inbox().players.view();
    }

    /** The entities in range: a live, read-only view. */
    public Collection<SeenEntity> entities() {
        return line.inbox().players.entities();
    }

    public SharedData data() {
        return line.inbox().data;
    }

    /** Where the last move, teleport or correction put the player. */
    public Position position() {
        return session().position();
    }

    public ViewDistance viewDistance() {
        return session().distance();
    }

    /** The Welcome's, or those that the server has sent since. */
    public Limits limits() {
        return session().limits;
    }

    /** The render distance and fog that the world asks for. */
    public Rendering rendering() {
        return session().rendering;
    }

    /** Bytes of messages, not counting TLS. */
    public long bytesReceived() {
        return line.inbox().bytesReceived();
    }

    /** A move that the server refuses comes back as {@link ClientListener#onCorrection}. */
    public void move(Position to) {
        session().move(to);
    }

    public void teleport(Position to) {
        session().teleport(to);
    }

    /** In blocks; 0 means the server's distance. */
    public void setViewDistance(int blocks) {
        line.inbox().link().onLoop(() -> line.itinerary.login().setViewDistance(blocks));
        session().askDistance(SetViewDistance.newBuilder().setDistance(blocks));
    }

    /** Also changes how far there is far terrain; 0 means none. */
    public void setViewDistance(int blocks, int horizonBlocks) {
        line.inbox()
                .link()
                .onLoop(() -> line.itinerary.login().setViewDistance(blocks).setHorizon(horizonBlocks));
        session().askDistance(SetViewDistance.newBuilder().setDistance(blocks).setHorizon(horizonBlocks));
    }

    /** Completes once the client holds the whole view and horizon round the player's latest position; maybe at once. */
    public CompletableFuture<Void> wholeView() {
        return session().wholeView();
    }

    public CompletableFuture<EditResult> setBlock(BlockPos at, int block) {
        return edit(List.of(BlockEdit.set(at, block)));
    }

    /** Makes all of the changes or none. A refusal is a result, not a failure of the future. */
    public CompletableFuture<EditResult> edit(List<BlockEdit> changes) {
        if (changes.size() > Protocol.MAX_CHANGES_PER_EDIT) {
            return refusal(
                    EditResult.Status.BAD_SIZE, "an edit holds at most " + Protocol.MAX_CHANGES_PER_EDIT + " changes");
        }
        Geometry geometry = world().geometry();
        Edit.Builder edit = Edit.newBuilder();
        changes.forEach(change -> edit.addChanges(change.toWire(geometry)));
        return ask((message, id) -> message.setEdit(edit.setId(id)));
    }

    /** Asks a game module for something. The answer comes once what it did is on disk, or says why it did nothing. */
    public CompletableFuture<EditResult> request(String channel, ByteString payload) {
        GameRequest request =
                GameRequest.newBuilder().setChannel(channel).setPayload(payload).build();
        if (request.getSerializedSize() > MAX_REQUEST_BYTES) {
            return refusal(EditResult.Status.BAD_SIZE, "a request holds at most " + MAX_REQUEST_BYTES + " bytes");
        }
        return ask((message, id) -> message.setGameRequest(request.toBuilder().setId(id)));
    }

    /** The round trip to the server. */
    public CompletableFuture<Duration> ping() {
        long startNanos = System.nanoTime();
        return line.inbox().ping().thenApply(endNanos -> Duration.ofNanos(endNanos - startNanos));
    }

    /** Sends any message as it is, for what the other methods do not cover. Edits and pings have their own. */
    public void send(ClientMessage message) {
        line.inbox().link().send(message);
    }

    /** Writes what is waiting. Only a client with {@link ClientOptions#manualFlush} needs it. */
    public void flush() {
        line.inbox().link().flush();
    }

    /** Stops or resumes reading the socket. The server drops a client that stops for long. */
    public void setReading(boolean reading) {
        line.inbox().link().setReading(reading);
    }

    /** Completes when the connection ends for any reason, and no other will follow. */
    public CompletableFuture<Disconnection> disconnected() {
        return line.ended.copy();
    }

    /** Writes what is waiting and closes the socket. The local world stays readable. */
    @Override
    public void close() {
        line.end(new Disconnection(Cause.CLOSED, "the client was closed"));
    }

    CompletableFuture<WorldClient> loggedIn() {
        return loggedIn;
    }

    private CompletableFuture<EditResult> ask(ObjLongConsumer<ClientMessage.Builder> fill) {
        Inbox inbox = line.inbox();
        if (line.isInterrupted()) {
            return refusal(EditResult.Status.STORAGE_UNAVAILABLE, "the client is reconnecting");
        }
        return inbox.edits.start(id -> {
            ClientMessage.Builder message = inbox.session().message();
            fill.accept(message, id);
            inbox.link().send(message.build());
        });
    }

    private static CompletableFuture<EditResult> refusal(EditResult.Status status, String detail) {
        return CompletableFuture.completedFuture(
                EditResult.newBuilder().setStatus(status).setDetail(detail).build());
    }

    private void onWelcome(ClientListener listener) {
        try {
            listener.onWelcome(this);
        } catch (RuntimeException e) {
            line.inbox().link().fail(e);
        }
        if (!loggedIn.complete(this)) {
            // The caller has given up waiting, and so cannot close it.
            close();
        }
    }

    private void onEnd(Disconnection why, ClientListener listener) {
        DisconnectedException failure = new DisconnectedException(why);
        loggedIn.completeExceptionally(failure);
        line.inbox().edits.failAll(failure);
        line.inbox().pings.failAll(failure);
        if (line.inbox().welcomed.isDone()) {
            session().settleView();
        }
        listener.onDisconnect(why);
    }

    /** A caller gets the client only after the Welcome. */
    private Session session() {
        return line.inbox().session();
    }
}
