package dev.loam.client;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.loam.client.Disconnection.Cause;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.FrameDecoder;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Credit;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Ping;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Welcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes one connection's messages from the server, and applies those that are not about terrain. Owned by the connection's event loop. */
final class Inbox extends FrameDecoder {
    private static final int CROWD_TAG = ServerMessage.CROWD_FIELD_NUMBER << 3 | 2;

    final Requests<EditResult> edits = new Requests<>();
    /** Answered with the time of the Pong. */
    final Requests<Long> pings = new Requests<>();

    final OtherPlayers players;
    final SharedData data;
    final CompletableFuture<Session> welcomed = new CompletableFuture<>();

    private final Link link;
    private final Itinerary itinerary;
    private @Nullable Session interrupted;
    private final ClientListener listener;
    private final boolean keepsVoxels;
    private final boolean tracksPlayers;
    private final TerrainInbox terrain;
    private volatile @Nullable Session session;
    private boolean creditIsUrgent;
    private volatile long bytesReceived;

    /** It carries on from the inbox of an earlier connection, if there was one. */
    Inbox(ClientOptions options, Link link, Itinerary itinerary, @Nullable Inbox earlier) {
        this.itinerary = itinerary;
        players = earlier == null ? new OtherPlayers() : earlier.players;
        data = earlier == null ? new SharedData() : earlier.data;
        interrupted = earlier == null ? null : earlier.session;
        bytesReceived = earlier == null ? 0 : earlier.bytesReceived;
        this.link = link;
        listener = options.listener;
        keepsVoxels = options.keepsVoxels;
        tracksPlayers = options.tracksPlayers;
        terrain = new TerrainInbox(options, link, data);
    }

    /** There is one from the first Welcome on. */
    Session session() {
        return Objects.requireNonNull(session);
    }

    Link link() {
        return link;
    }

    CompletableFuture<Long> ping() {
        return pings.start(id -> link.send(
                ClientMessage.newBuilder().setPing(Ping.newBuilder().setId(id)).build()));
    }

    long bytesReceived() {
        return bytesReceived;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
        long total = bytesReceived + ((ByteBuf) bytes).readableBytes();
        bytesReceived = total;
        super.channelRead(context, bytes);
        if (creditIsUrgent) {
            creditIsUrgent = false;
            link.flush();
        }
    }

    /** Netty's decoder would ask for more bytes here, even when reading has been switched off. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        discardSomeReadBytes();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        link.end(new Disconnection(Cause.NETWORK, "the connection closed without a reason"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        link.fail(cause);
    }

    @Override
    protected int maxFrameBytes() {
        return Protocol.MAX_SERVER_MESSAGE_BYTES;
    }

    @Override
    protected void onFrame(ByteBuf bytes, int offset, int length) {
        if (link.isOver() || length == 0 || (session != null && skim(session, bytes, offset, length))) {
            return;
        }
        ServerMessage message;
        try {
            message = ServerMessage.parseFrom(ByteBufUtil.getBytes(bytes, offset, length));
        } catch (InvalidProtocolBufferException e) {
            throw new ProtocolException("a message is not valid protobuf", e);
        }
        listener.onMessage(message);
        if (message.hasDisconnect()) {
            Disconnect goodbye = message.getDisconnect();
            link.end(new Disconnection(Cause.SERVER, goodbye.getReason(), goodbye.getDetail()));
        } else if (message.hasRedirect()) {
            itinerary.redirect(message.getRedirect());
            link.end(new Disconnection(Cause.REDIRECTED, "the player's world is on another server"));
        } else if (message.hasServers()) {
            itinerary.learn(message.getServers());
        } else if (session != null) {
            handle(session, message);
        } else if (message.hasWelcome()) {
            begin(message.getWelcome(), interrupted);
            interrupted = null;
            welcomed.complete(session());
        } else if (message.getKindCase() != ServerMessage.KindCase.KIND_NOT_SET) {
            throw new ProtocolException(message.getKindCase() + " came before the Welcome");
        }
    }

    /** Handles, without copying it, a message whose bulk this client does not keep. */
    private boolean skim(Session player, ByteBuf bytes, int offset, int length) {
        return bytes.getByte(offset) == CROWD_TAG ? !tracksPlayers : terrain.skim(player, bytes, offset, length);
    }

    private void handle(Session player, ServerMessage message) {
        switch (message.getKindCase()) {
            case WELCOME -> onNextWorld(player, message.getWelcome());
            case RENDERING -> {
                player.rendering = message.getRendering();
                listener.onRendering(message.getRendering());
            }
            case VIEW_DISTANCE -> {
                player.distanceChanged(message.getViewDistance());
                listener.onViewDistance(message.getViewDistance());
                player.settleView();
            }
            case CORRECTION -> {
                Position position = Position.from(message.getCorrection().getPose());
                player.corrected(message.getCorrection().getNumber(), position);
                listener.onCorrection(position, message.getCorrection().getDetail());
                player.settleView();
            }
            case LIMITS -> player.limits = message.getLimits();
            case EDIT_RESULT -> edits.answer(message.getEditResult().getId(), message.getEditResult());
            case CROWD -> players.apply(message.getCrowd(), player.world.geometry(), listener);
            case WORLD_DATA -> data.changeWorld(message.getWorldData().getDataList());
            case COLUMN_DATA ->
                data.replace(
                        ChunkPos.from(message.getColumnData().getColumn()).column(),
                        message.getColumnData().getDataList());
            case PLAYER_DATA -> data.changePlayer(message.getPlayerData().getDataList());
            case GAME_MESSAGE ->
                listener.onGameMessage(
                        message.getGameMessage().getChannel(),
                        message.getGameMessage().getPayload());
            case MARK -> onMark(player, message.getMark().getId());
            case PONG -> pings.answer(message.getPong().getId(), System.nanoTime());
            default -> terrain.handle(player, message);
        }
    }

    private void onNextWorld(Session last, Welcome welcome) {
        if (welcome.getVisit() != last.welcome.getVisit() + 1) {
            throw new ProtocolException("a second Welcome came for the same visit");
        }
        begin(welcome, last);
        listener.onWorldChanged(welcome);
    }

    private void begin(Welcome welcome, @Nullable Session last) {
        Session next = new Session(welcome, keepsVoxels, link);
        if (last != null) {
            players.clear(listener);
            data.clear();
            last.succeededBy(next);
        }
        session = next;
    }

    /** A Credit waits for a manual flush only when no terrain can be waiting for it. */
    private void onMark(Session player, long id) {
        link.send(ClientMessage.newBuilder()
                .setCredit(Credit.newBuilder().setMark(id))
                .build());
        creditIsUrgent |= terrain.takeArrived() || !player.serverCallsViewWhole();
    }
}
