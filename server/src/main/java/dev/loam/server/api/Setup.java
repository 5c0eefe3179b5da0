package dev.loam.server.api;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a module declares, during {@link GameModule#setUp} and never after. Callbacks run on the world's thread. A kind,
 * channel or generator has a name of 1 to 64 printable ASCII characters without spaces, and belongs to one module.
 */
public interface Setup {
    String worldName();

    /** The world's shape. A generator for a {@link Planet} has no seams if it works from {@link Planet#toSpace}. */
    Geometry geometry();

    /**
     * Reads the section {@code game.NAME} into a record. A component {@code maxDepth} is the key {@code max_depth}, and
     * is an int, long, double, boolean, String or Duration. The constructor refuses a value by throwing.
     */
    <R extends Record> R settings(R defaults);

    /** The id of a block in this world, which is new if the name is. */
    int blockId(String name);

    /** Gives blocks a behaviour. Several names are states of one block: a change among them does not replace it. */
    BlockType block(String name, String... otherStates);

    /** A kind of entity, and what each does in every tick that it spends in the entity zone. */
    void entity(String kind, BiConsumer<GameWorld, Entity> onTick);

    /** A generator that {@code world.generator} can name, made from the world's seed. */
    void generator(String name, LongFunction<Generator> fromSeed);

    /** Handles clients' requests on a channel. The client gets its answer once what the handler did is on disk. */
    void onRequest(String channel, RequestHandler handler);

    /** Runs once, before any other callback. */
    void onStart(Consumer<GameWorld> callback);

    void onTick(Consumer<GameWorld> callback);

    void onJoin(BiConsumer<GameWorld, Player> callback);

    void onLeave(BiConsumer<GameWorld, Player> callback);

    /** Runs in a tick after the chunk has come into memory, and after its column's load. */
    void onChunkLoad(BiConsumer<GameWorld, ChunkPos> callback);

    /** Runs as the chunk is about to leave memory, and when the server stops. It may still write to the chunk. */
    void onChunkUnload(BiConsumer<GameWorld, ChunkPos> callback);

    /** A column is loaded while any of its chunks is. */
    void onColumnLoad(BiConsumer<GameWorld, ColumnPos> callback);

    void onColumnUnload(BiConsumer<GameWorld, ColumnPos> callback);

    /** Sees each change of an edit before any is made. A {@link Refusal} refuses the whole edit. */
    void beforeEdit(EditCheck check);

    /** Sees each move and teleport. A {@link Refusal} sends the player back. */
    void beforeMove(MoveCheck check);

    /** A {@link Refusal} keeps the chunk in memory, and the check runs again each second. */
    void beforeUnload(BiConsumer<GameWorld, ChunkPos> check);

    /** See {@link #onRequest}. The payload is whatever the client chose to send. */
    interface RequestHandler {
        void handle(GameWorld world, Player player, byte[] payload);
    }

    /** See {@link #beforeEdit}. An operator's edit has no player. */
    interface EditCheck {
        void check(GameWorld world, @Nullable Player player, BlockPos at, int block);
    }

    /** See {@link #beforeMove}. */
    interface MoveCheck {
        void check(GameWorld world, Player player, Position to);
    }
}
