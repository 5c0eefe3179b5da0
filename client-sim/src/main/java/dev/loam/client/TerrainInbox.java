package dev.loam.client;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.ChunkSet;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Offer;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.UniformChunks;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Checks the messages about chunks and tiles, and applies them. Owned by the connection's event loop. */
final class TerrainInbox {
    private static final int CHUNK_TAG = ServerMessage.CHUNK_FIELD_NUMBER << 3 | 2;
    private static final int DELTA_TAG = ServerMessage.DELTA_FIELD_NUMBER << 3 | 2;

    private final ClientListener listener;
    private final boolean keepsVoxels;
    private final SharedData data;
    private final @Nullable Fetcher fetcher;
    private final ChunkHeader header = new ChunkHeader();
    private boolean arrived;

    TerrainInbox(ClientOptions options, Link link, SharedData data) {
        this.data = data;
        listener = options.listener;
        keepsVoxels = options.keepsVoxels;
        fetcher = options.cache == null ? null : new Fetcher(options.cache, link);
    }

    /** Whether any terrain has come since the last call. */
    boolean takeArrived() {
        boolean any = arrived;
        arrived = false;
        return any;
    }

    /** Returns whether it has handled the frame where it lies, as it may if the client keeps no voxels. */
    boolean skim(Session player, ByteBuf bytes, int offset, int length) {
        int tag = bytes.getByte(offset);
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

    void handle(Session player, ServerMessage message) {
        switch (message.getKindCase()) {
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
            default -> {
                // A kind from a later version.
            }
        }
    }

    private void onChunk(Session player, ChunkPos at, long revision, Chunk chunk) {
        arrived = true;
        player.world.put(at, revision, chunk);
        data.replace(at, chunk.getDataList());
        listener.onChunk(at, revision + chunk.getChangesCount());
    }

    private void onOffer(Session player, Offer offer) {
        if (fetcher == null) {
            throw new ProtocolException("an offer came, though the client keeps no chunks");
        }
        arrived = true;
        fetcher.answer(offer, chunk -> {
            // The player may have been sent to another world while the disk was read.
            if (!player.isSucceeded()) {
                ChunkPos at = ChunkPos.from(chunk.getAt());
                onChunk(player, at, chunk.getRevision(), chunk);
                listener.onCacheHit(at);
            }
        });
    }

    private void onUniform(Session player, UniformChunks uniform) {
        arrived = true;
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
}
