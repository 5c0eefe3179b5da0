package dev.loam.client;

import com.google.protobuf.ByteString;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.Rendering;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.ViewDistance;
import dev.loam.protocol.v1.Welcome;

/**
 * What happens to a client, in order, each event after the local world has changed. Calls come on the connection's
 * event loop and must not block. One that throws ends the connection.
 */
public interface ClientListener {
    /** The first event of a connection that logs in. */
    default void onWelcome(WorldClient client) {}

    /**
     * The connection has ended, and the client is logging in again, at another server if need be. Next comes
     * {@link #onWorldChanged} or {@link #onDisconnect}.
     */
    default void onInterrupted(Disconnection why) {}

    /**
     * The player was sent to another world, or is back after an interruption. {@link WorldClient#world} is a new, empty
     * one, with its own block ids.
     */
    default void onWorldChanged(Welcome welcome) {}

    /** Each message as it came, before its own event. Those that a light client skips are left out. */
    default void onMessage(ServerMessage message) {}

    /** With a horizon, this and the next few events also tell of tiles, whose level is above 0. */
    default void onChunk(ChunkPos chunk, long revision) {}

    /** The chunk of the last {@link #onChunk} came from the client's cache, and not over the network. */
    default void onCacheHit(ChunkPos chunk) {}

    /** Chunks of one block throughout. Each bit of {@code slots} stands for {@link PagePos#chunk}. */
    default void onUniformChunks(PagePos page, long slots, int block) {}

    default void onUnavailable(PagePos page, long slots) {}

    default void onUnload(PagePos page, long slots) {}

    /** Blocks or shared data of the chunk changed, and it is now at this revision. */
    default void onDelta(ChunkPos chunk, long revision) {}

    default void onViewComplete(ChunkPos center, int radiusChunks) {}

    /** The rings of far terrain round this chunk are whole too. */
    default void onHorizonComplete(ChunkPos center) {}

    /** The render distance or the fog has changed. */
    default void onRendering(Rendering rendering) {}

    default void onViewDistance(ViewDistance distance) {}

    /** The server refused a move or a teleport, and the player is here. */
    default void onCorrection(Position position, String detail) {}

    default void onPlayerEntered(OtherPlayer player) {}

    /** A state of a player came, which may be the first or repeat the last. */
    default void onPlayerMoved(OtherPlayer player) {}

    default void onPlayerLeft(OtherPlayer player) {}

    /** A state of an entity came, which may be the first or repeat the last. */
    default void onEntityMoved(SeenEntity entity) {}

    default void onEntityLeft(SeenEntity entity) {}

    default void onGameMessage(String channel, ByteString payload) {}

    /** One tick's news of other players and of entities has all been given. */
    default void onCrowd() {}

    /** The last event, whether or not the client logged in. */
    default void onDisconnect(Disconnection why) {}
}
