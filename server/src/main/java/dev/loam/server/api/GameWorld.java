package dev.loam.server.api;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One world, for use inside a callback. A callback reads what it has written. To touch a chunk that is not loaded
 * throws, which undoes the callback; for a block's update, {@link BorderPolicy} says what follows. On a
 * planet every method takes an address that has run off its face, so {@code at.plus(1, 0, 0)} is always a neighbour.
 */
public interface GameWorld {
    /** What {@link #block} answers beyond the world's height or border, and in a damaged chunk. */
    int OUTSIDE = -1;

    /** For comparing places, which on a planet may be on different faces. */
    Geometry geometry();

    /** How many ticks have been simulated since the server started. */
    long tick();

    /** The names of all the worlds that are configured, this one included. */
    Set<String> worldNames();

    List<Player> players();

    boolean isLoaded(ChunkPos chunk);

    /** Whether its data can be used: from about when the first of its chunks loads, until the last unloads. */
    boolean isLoaded(ColumnPos column);

    /** Whether block updates run there. */
    boolean isActive(ChunkPos chunk);

    int block(BlockPos at);

    /** A block that is replaced loses its data, its pending update and its connections. A callback may set 262,144. */
    void setBlock(BlockPos at, int block);

    /**
     * A block has one pending update: of two, the sooner stays. The delay, 1 to 2²⁸, counts ticks in which its chunk is
     * active. An update for a chunk that is not loaded is deferred, within {@code updates.max_deferred}.
     */
    void schedule(BlockPos at, int delayTicks, Priority priority);

    default void schedule(BlockPos at, int delayTicks) {
        schedule(at, delayTicks, Priority.NORMAL);
    }

    /** Cancels the block's update, whether it is pending or deferred. */
    void cancel(BlockPos at);

    /** The world's own data, up to 4 MiB. What is shared goes to every player. */
    Data data();

    /** Up to 2 MiB. What is shared, at most 16 KiB, goes to those who have any of its chunks in view. */
    Data data(ColumnPos column);

    /** Up to 2 MiB, with its blocks' data. What is shared goes to those who have the chunk. */
    Data data(ChunkPos chunk);

    /** It counts as its chunk's, and goes when the block is replaced. */
    Data data(BlockPos at);

    /** Joins a block to those that touch it and are connected with the same kind, such as {@code "mygame:pipe"}. */
    void connect(String kind, BlockPos at);

    void disconnect(String kind, BlockPos at);

    /** Empty if the block is not connected. After a change, the first call walks over the chunks of the network. */
    Optional<Network> network(String kind, BlockPos at);

    /** How many of a chunk's blocks are connected with this kind. */
    int connections(String kind, ChunkPos chunk);

    /** When a block or data of the chunk last changed, to the second. Empty if never. */
    Optional<Instant> lastChange(ChunkPos chunk);

    void markChanged(ChunkPos chunk);

    /** The loaded chunks that were changed once, but not within {@code simulation.idle_after}. */
    List<ChunkPos> idleChunks();

    /** Throws {@link IllegalStateException} if the world or the chunk has all the entities that it takes. */
    Entity spawn(String kind, Position position);

    /** Empty if it has been removed, or its chunk is not loaded. */
    Optional<Entity> entity(long id);

    List<Entity> entities(ChunkPos chunk);

    /** Throws {@link IllegalStateException} past {@code simulation.max_anchors}. */
    Anchor addAnchor(BlockPos at);

    /**
     * Keeps the columns within a radius loaded, through restarts too. It replaces this module's ticket with the same
     * column and label. Returns false if the module's quota, or the world's, has no room.
     */
    boolean addTicket(ColumnPos column, String label, int radius, TicketMode mode);

    void removeTicket(ColumnPos column, String label);

    /**
     * Asks another world for a ticket. This is the only way in which one world reaches another. The request is stored
     * with all else that the callback does, and waits until that world runs, which takes it once, or drops it if its
     * quota has no room. Throws {@link IllegalArgumentException} if no such world is configured, and
     * {@link IllegalStateException} if too many requests wait for it already.
     */
    void addTicketIn(String world, ColumnPos column, String label, int radius, TicketMode mode);

    /** As {@link #addTicketIn}. */
    void removeTicketIn(String world, ColumnPos column, String label);

    /** The render distance and fog that are in force. */
    Rendering rendering();

    /** Changes them for every player, within a tick, until the world next starts. Null goes back to the settings. */
    void setRendering(@Nullable Rendering rendering);

    /** Whether updates and entities run in a ticket's columns. */
    enum TicketMode {
        TICK,
        LOAD_ONLY
    }
}
