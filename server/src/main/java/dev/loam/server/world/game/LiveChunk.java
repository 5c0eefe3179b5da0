package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.GameWorld;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the game has of one loaded chunk. Only a chunk that has state, or that a callback has touched, has one, and it
 * lasts until the chunk leaves memory. Each part is made when first needed, and belongs to the system that uses it.
 */
final class LiveChunk {
    /** The depth of a chunk that nothing wants active. */
    static final int UNWANTED = Integer.MAX_VALUE;

    static final int MIXED = -2;
    static final long NEVER = Long.MAX_VALUE;

    private static final int BASE_BYTES = 320;

    final ChunkPos pos;

    /** Whether the world's border runs through it. */
    final boolean cropped;

    /** Its one block, {@link GameWorld#OUTSIDE} if it is damaged, or else {@link #MIXED}. */
    int uniform;

    /** Borrowed from the world's cache until the next flush. */
    char @Nullable [] voxels;

    // What the next flush writes.
    IntArrayList changes = new IntArrayList();
    List<StateEntry> entries = new ArrayList<>();
    boolean touched;
    boolean marked;
    boolean posesChanged;
    boolean listsUnwritten;

    @Nullable
    Shelf data;

    @Nullable
    UpdateQueue updates;

    @Nullable
    Wiring wiring;

    @Nullable
    Set<LiveEntity> entities;

    /** The chunks that its halted updates wait for. */
    @Nullable
    Set<ChunkPos> awaited;

    boolean active;
    boolean ticksEntities;

    /** 0 if a zone wants it active, and otherwise how many chunks in a row have loaded each other to reach it. */
    int depth = UNWANTED;

    long visitTick = NEVER;
    long changedAtSeconds = NEVER;
    long countedBytes;
    boolean unloaded;

    LiveChunk(ChunkPos pos, int uniform, boolean cropped) {
        this.pos = pos;
        this.uniform = uniform;
        this.cropped = cropped;
    }

    boolean isDamaged() {
        return uniform == GameWorld.OUTSIDE;
    }

    UpdateQueue updates(long tick) {
        if (updates == null) {
            updates = new UpdateQueue();
            updates.setRunning(active, tick);
        }
        return updates;
    }

    Set<LiveEntity> entities() {
        if (entities == null) {
            entities = new ObjectLinkedOpenHashSet<>(2);
        }
        return entities;
    }

    /** Entities are counted apart. */
    long memoryBytes() {
        return BASE_BYTES
                + (data == null ? 0 : data.memoryBytes())
                + (updates == null ? 0 : updates.memoryBytes())
                + (wiring == null ? 0 : wiring.memoryBytes());
    }
}
