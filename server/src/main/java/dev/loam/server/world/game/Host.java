package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Rendering;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.world.Destination;
import dev.loam.server.world.HeightRange;
import dev.loam.server.world.PublishedChunk;
import dev.loam.server.world.SharedFrame;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.View;
import it.unimi.dsi.fastutil.ints.IntList;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that the game needs of the world round it. What is written between two commits goes into the same one. */
public interface Host {
    WorldConfig config();

    Instant now();

    Rendering rendering();

    /** What overrides the settings, if anything. */
    @Nullable
    Rendering chosenRendering();

    void chooseRendering(@Nullable Rendering rendering);

    HeightRange heights();

    Geometry geometry();

    /** Whether the block is within the world's height and border. */
    boolean contains(BlockPos at);

    int blockKinds();

    /** Whether a module has given the block a behaviour, in this run or an earlier one. */
    boolean everHadBehaviour(int block);

    /** Null if the chunk is not in memory. */
    @Nullable
    PublishedChunk published(ChunkPos chunk);

    /** The latest voxels, to be changed in place. The changes must be written before the array is asked for again. */
    char[] voxels(ChunkPos chunk);

    /** How many times {@link #voxels} has had to decode. */
    long decodes();

    void write(ChunkPos chunk, IntList changes, List<StateEntry> entries);

    void write(StoredEntry entry);

    void whenDurable(Runnable task);

    /** False while the simulation should wait for storage. */
    boolean isKeepingUp();

    /** True whenever an edit would be refused for the sake of storage. */
    boolean refusesChanges();

    /** Loads chunks and keeps them. The reason is shown to an operator who asks. */
    Hold hold(List<ChunkPos> chunks, String reason);

    Hold hold(View view, String reason);

    /** Has at once a chunk of air that is known never to have been stored, and keeps it. */
    Hold holdEmpty(ChunkPos chunk, String reason);

    /** Puts a ticket in force if there is room for it. Returns whether there was. */
    boolean addTicket(Ticket ticket);

    @Nullable
    Ticket ticket(ColumnPos column, String owner);

    /** Puts things back as they were, with this ticket or with none. */
    void resetTicket(ColumnPos column, String owner, @Nullable Ticket ticket);

    Set<String> worldNames();

    default String requireWorld(String name) {
        if (!worldNames().contains(name)) {
            throw new IllegalArgumentException("there is no world named " + name);
        }
        return name;
    }

    /** Throws {@link IllegalStateException} if too many of this world's requests wait for that one. */
    void requireRoomToRequest(String world, boolean wanted);

    /** Asks another world, in the open commit, to add or remove a ticket. */
    void request(String world, Ticket ticket, boolean wanted);

    /** Puts an entity among the players, for those nearby to see. */
    Figure show(PlayerEntered description, Position position);

    void count(Event event, int times);

    /** What is counted for the metrics. */
    enum Event {
        UPDATE_RUN,
        UPDATE_DEFERRED,
        UPDATE_DROPPED,
        UPDATE_HALTED,
        ENTITY_TICKED,
        CALLBACK_FAILED,
        TICKET_REQUEST_REFUSED,
        TICK_PAUSED
    }

    /** Keeps chunks in memory. */
    interface Hold {
        void release();
    }

    /** An entity as clients see it. */
    interface Figure {
        void moveTo(Position position);

        void hide();
    }

    /** One player's connection and record. */
    interface Seat {
        String name();

        Position position();

        boolean may(Scope scope);

        /** Sends it once the open commit is durable. */
        void send(ServerMessage message);

        /** Sends what is durable already, as fast as the player's link takes it. */
        void share(List<SharedFrame> frames);

        /** Sends the player there once the open commit is durable. */
        void sendTo(Destination destination);

        /** False if the player's record is damaged. */
        boolean canSave();

        void save(List<StateEntry> data);
    }
}
