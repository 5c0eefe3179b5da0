package dev.loam.client;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.loam.client.Disconnection.Cause;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.FrameDecoder;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.ChunkSet;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Credit;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Offer;
import dev.loam.protocol.v1.Ping;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.UniformChunks;
import dev.loam.protocol.v1.Welcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Checks each message from the server and applies it. Owned by the connection's event loop. */
final class Inbox extends FrameDecoder {
    private static final int CHUNK_TAG = ServerMessage.CHUNK_FIELD_NUMBER << 3 | 2;
    private static final int DELTA_TAG = ServerMessage.DELTA_FIELD_NUMBER << 3 | 2;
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
    private final @Nullable Fetcher fetcher;
    private final ChunkHeader header = new ChunkHeader();
    private volatile @Nullable Session session;
    private boolean terrainSinceMark;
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
        fetcher = options.cache == null ? null : new Fetcher(options.cache, link);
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
        if (link.ended().isDone() || length == 0 || (session != null && skim(session, bytes, offset, length))) {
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
        int tag = bytes.getByte(offset);
        if (tag == CROWD_TAG) {
            return !tracksPlayers;
        }
        boolean skippable = tag == DELTA_TAG || (tag == CHUNK_TAG && fetcher == null);
        if (keepsVoxels || !skippable || !header.read(bytes, offset, length)) {
            return false;
        }
        if (tag == CHUNK_TAG) {
            onChunk(player, header.chunk(), header.revision(), Chunk.getDefaultInstance());
        } else if (header.payloadBytes() % Integer.BYTES == 0) {
            int changes = header.payloadBytes() / Integer.BYTES;
            onDelta(player, header.chunk(), header.revision(), changes, Delta.getDefaultInstance());
        } else {
            return false;
        }
        return true;
    }

    private void handle(Session player, ServerMessage message) {
        switch (message.getKindCase()) {
            case WELCOME -> onNextWorld(player, message.getWelcome());
            case CHUNK -> {
                Chunk chunk = message.getChunk();
                onChunk(player, ChunkPos.from(chunk.getAt()), chunk.getRevision(), chunk);
                if (fetcher != null) {
                    fetcher.keep(chunk);
                }
            }
            case OFFER -> onOffer(player, message.getOffer());
            case UNIFORM_CHUNKS -> onUniform(player, message.getUniformChunks());
            case UNAVAILABLE -> onUnavailable(player, message.getUnavailable());
            case UNLOAD -> onUnload(player, message.getUnload());
            case DELTA -> {
                Delta delta = message.getDelta();
                onDelta(
                        player,
                        ChunkPos.from(delta.getChunk()),
                        delta.getFromRevision(),
                        delta.getChangesCount() + delta.getDataCount(),
                        delta);
            }
            case VIEW_COMPLETE -> {
                ChunkPos center = ChunkPos.from(message.getViewComplete().getCenter());
                player.viewCompleted(center, message.getViewComplete().getLoadRadius(), false);
                listener.onViewComplete(center, message.getViewComplete().getLoadRadius());
                player.settleView();
            }
            case HORIZON_COMPLETE -> {
                ChunkPos center = ChunkPos.from(message.getHorizonComplete().getCenter());
                player.viewCompleted(center, message.getHorizonComplete().getLoadRadius(), true);
                listener.onHorizonComplete(center);
                player.settleView();
            }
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
            default -> {
                // A kind from a later version.
            }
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

    private void onChunk(Session player, ChunkPos at, long revision, Chunk chunk) {
        terrainSinceMark = true;
        player.world.put(at, revision, chunk);
        data.forget(at.page(), 1L << at.slot());
        data.change(at, chunk.getDataList());
        listener.onChunk(at, revision + chunk.getChangesCount());
    }

    private void onOffer(Session player, Offer offer) {
        if (fetcher == null) {
            throw new ProtocolException("an offer came, though the client keeps no chunks");
        }
        terrainSinceMark = true;
        fetcher.answer(offer, chunk -> {
            // The player may have been sent to another world while the disk was read.
            if (player == session) {
                ChunkPos at = ChunkPos.from(chunk.getAt());
                onChunk(player, at, chunk.getRevision(), chunk);
                listener.onCacheHit(at);
            }
        });
    }

    private void onUniform(Session player, UniformChunks uniform) {
        terrainSinceMark = true;
        PagePos page = PagePos.from(uniform.getChunks().getPage());
        player.world.putUniform(page, uniform.getChunks().getSlots(), uniform.getBlock());
        data.forget(page, uniform.getChunks().getSlots());
        listener.onUniformChunks(page, uniform.getChunks().getSlots(), uniform.getBlock());
    }

    private void onUnavailable(Session player, ChunkSet chunks) {
        PagePos page = PagePos.from(chunks.getPage());
        player.world.putUnavailable(page, chunks.getSlots());
        listener.onUnavailable(page, chunks.getSlots());
    }

    private void onUnload(Session player, ChunkSet chunks) {
        PagePos page = PagePos.from(chunks.getPage());
        player.world.remove(page, chunks.getSlots());
        data.forget(page, chunks.getSlots());
        listener.onUnload(page, chunks.getSlots());
    }

    private void onDelta(Session player, ChunkPos at, long fromRevision, int changeCount, Delta delta) {
        if (player.world.apply(at, fromRevision, changeCount, delta)) {
            data.change(at, delta.getDataList());
            listener.onDelta(at, fromRevision + changeCount);
        }
    }

    /** A Credit waits for a manual flush only when no terrain can be waiting for it. */
    private void onMark(Session player, long id) {
        link.send(ClientMessage.newBuilder()
                .setCredit(Credit.newBuilder().setMark(id))
                .build());
        creditIsUrgent |= terrainSinceMark || !player.serverCallsViewWhole();
        terrainSinceMark = false;
    }
}
