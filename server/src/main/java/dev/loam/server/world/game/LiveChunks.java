package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.api.GameWorld;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.world.PublishedChunk;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the game's part of loaded chunks, reads their blocks, and hands what has changed in them to the journal. */
final class LiveChunks {
    private static final int MAX_DATA_BYTES = 2 << 20;

    /** Chunks are looked up first by the low bits of their address, which costs no hashing and no allocation. */
    private static final int RECENT_BITS = 3;

    private static final int RECENT_MASK = (1 << RECENT_BITS) - 1;

    private final Game game;
    private final Host host;
    private final Map<ChunkPos, LiveChunk> chunks = new LinkedHashMap<>();
    private final Object2LongMap<PagePos> slotsByPage = new Object2LongOpenHashMap<>();
    private final @Nullable LiveChunk[] recent = new LiveChunk[1 << (3 * RECENT_BITS)];
    private final List<LiveChunk> touched = new ArrayList<>();
    /** Those whose lists of updates or of poses may have changed. */
    private final List<LiveChunk> listsUnwritten = new ArrayList<>();

    private int borrowed;
    private long memoryBytes;

    LiveChunks(Game game, Host host) {
        this.game = game;
        this.host = host;
    }

    /** Null unless the game has this chunk already. */
    @Nullable
    LiveChunk peek(ChunkPos pos) {
        return chunks.get(pos);
    }

    /** Visits those that the game has of some slots. */
    void forEach(PagePos page, long slots, Consumer<LiveChunk> action) {
        for (long rest = slots & slotsByPage.getLong(page); rest != 0; rest &= rest - 1) {
            action.accept(chunks.get(page.chunk(Long.numberOfTrailingZeros(rest))));
        }
    }

    Collection<LiveChunk> all() {
        return chunks.values();
    }

    /** Null if the chunk is not loaded. */
    @Nullable
    LiveChunk find(ChunkPos pos) {
        return find(pos.face(), pos.x(), pos.y(), pos.z());
    }

    @Nullable
    LiveChunk find(BlockPos at) {
        return find(at.face(), at.x() >> ChunkPos.SHIFT, at.y() >> ChunkPos.SHIFT, at.z() >> ChunkPos.SHIFT);
    }

    /** The chunk of a block that a callback wants to use. Throws if there is none to use. */
    LiveChunk require(BlockPos at) {
        LiveChunk chunk = find(at);
        if ((chunk == null || chunk.cropped) && !host.contains(at)) {
            throw new IllegalArgumentException(at + " is outside the world");
        }
        return chunk == null || chunk.isDamaged() ? require(at.chunk()) : chunk;
    }

    LiveChunk require(ChunkPos pos) {
        LiveChunk chunk = find(pos);
        if (chunk == null) {
            throw new NotLoadedException(pos);
        }
        if (chunk.isDamaged()) {
            throw new IllegalStateException("the record of " + pos + " is damaged");
        }
        return chunk;
    }

    int block(LiveChunk chunk, int index) {
        char[] voxels = chunk.voxels;
        if (voxels != null) {
            return voxels[index];
        }
        return chunk.uniform == LiveChunk.MIXED ? voxels(chunk)[index] : chunk.uniform;
    }

    char[] voxels(LiveChunk chunk) {
        if (chunk.voxels == null) {
            chunk.voxels = host.voxels(chunk.pos);
            chunk.uniform = LiveChunk.MIXED;
            borrowed++;
            touch(chunk);
        }
        return chunk.voxels;
    }

    /** How many chunks have their voxels pinned until the next flush. */
    int borrowed() {
        return borrowed;
    }

    Shelf data(LiveChunk chunk) {
        if (chunk.data == null) {
            chunk.data = new Shelf(game.stage, MAX_DATA_BYTES, new Shelf.Owner() {
                @Override
                public void admit(StateEntry entry) {
                    if (chunk.unloaded) {
                        throw new NotLoadedException(chunk.pos);
                    }
                    if (Columns.isData(chunk.pos)) {
                        data(chunk).requireRoomToShare(entry, SharedColumns.MAX_BYTES, "a column");
                    }
                }

                @Override
                public void changed(StateEntry entry) {
                    chunk.entries.add(entry);
                    mark(chunk);
                    if (Columns.isData(chunk.pos)) {
                        game.columns.written(chunk.pos);
                        if (entry.getShared()) {
                            game.sharedColumns.changed(chunk);
                        }
                    }
                }
            });
        }
        return chunk.data;
    }

    /** Has the next flush look at the chunk. */
    void touch(LiveChunk chunk) {
        if (!chunk.touched) {
            chunk.touched = true;
            touched.add(chunk);
        }
    }

    /** Notes activity. */
    void mark(LiveChunk chunk) {
        chunk.marked = true;
        touch(chunk);
    }

    void flush() {
        for (int i = 0; i < touched.size(); i++) {
            flush(touched.get(i));
        }
        touched.clear();
        borrowed = 0;
    }

    void writeLists() {
        for (LiveChunk chunk : listsUnwritten) {
            List<StateEntry> entries = new ArrayList<>();
            if (chunk.updates != null) {
                chunk.updates.write(entries, game.tick);
            }
            if (chunk.posesChanged) {
                entries.add(Entities.poses(chunk));
            }
            if (!entries.isEmpty()) {
                host.write(chunk.pos, IntList.of(), entries);
            }
            chunk.posesChanged = false;
            chunk.listsUnwritten = false;
        }
        listsUnwritten.clear();
    }

    void drop(LiveChunk chunk) {
        chunk.unloaded = true;
        chunks.remove(chunk.pos);
        recent[recentIndex(chunk.pos.x(), chunk.pos.y(), chunk.pos.z())] = null;
        if (slotsByPage.mergeLong(chunk.pos.page(), 1L << chunk.pos.slot(), (a, b) -> a & ~b) == 0) {
            slotsByPage.removeLong(chunk.pos.page());
        }
        memoryBytes -= chunk.countedBytes;
        if (Columns.isData(chunk.pos)) {
            game.sharedColumns.unloaded(chunk);
        }
    }

    long memoryBytes() {
        return memoryBytes;
    }

    private @Nullable LiveChunk find(int face, long x, long y, long z) {
        int index = recentIndex(x, y, z);
        LiveChunk chunk = recent[index];
        if (chunk == null
                || chunk.pos.x() != x
                || chunk.pos.y() != y
                || chunk.pos.z() != z
                || chunk.pos.face() != face) {
            ChunkPos pos = new ChunkPos(face, x, y, z);
            chunk = chunks.get(pos);
            if (chunk == null) {
                chunk = open(pos);
            }
            recent[index] = chunk;
        }
        return chunk;
    }

    /** Every change passes through a live chunk, so what is published of one that is not yet live is up to date. */
    private @Nullable LiveChunk open(ChunkPos pos) {
        PublishedChunk published = host.published(pos);
        if (published == null) {
            return null;
        }
        int uniform = published instanceof PublishedChunk.Uniform same
                ? same.block()
                : published instanceof PublishedChunk.Encoded ? LiveChunk.MIXED : GameWorld.OUTSIDE;
        boolean cropped = !host.contains(pos.origin()) || !host.contains(pos.block(ChunkPos.VOLUME - 1));
        LiveChunk chunk = new LiveChunk(pos, uniform, cropped);
        chunks.put(pos, chunk);
        slotsByPage.mergeLong(pos.page(), 1L << pos.slot(), (a, b) -> a | b);
        if (published instanceof PublishedChunk.Encoded encoded) {
            restore(chunk, encoded.state().getEntriesList());
            if (Columns.isData(pos)) {
                game.sharedColumns.opened(chunk);
            }
        }
        game.activation.opened(chunk);
        recount(chunk);
        return chunk;
    }

    private void restore(LiveChunk chunk, List<StateEntry> entries) {
        for (StateEntry entry : entries) {
            switch (entry.getKind()) {
                case DATA -> data(chunk).restore(entry);
                case UPDATES, CLOCK -> chunk.updates(game.tick).restore(entry);
                case CONNECTIONS -> game.networks.restore(chunk, entry);
                case POSES -> game.entities.restore(chunk, entry, entries);
                case ACTIVITY -> chunk.changedAtSeconds = entry.getTime();
                default -> {}
            }
        }
    }

    private void flush(LiveChunk chunk) {
        List<StateEntry> entries = chunk.entries;
        if ((chunk.updates != null || chunk.posesChanged) && !chunk.listsUnwritten) {
            chunk.listsUnwritten = true;
            listsUnwritten.add(chunk);
        }
        if (chunk.wiring != null) {
            chunk.wiring.write(entries);
        }
        if (chunk.marked && game.hasModules) {
            long seconds = host.now().getEpochSecond();
            if (seconds != chunk.changedAtSeconds) {
                chunk.changedAtSeconds = seconds;
                entries.add(StateEntry.newBuilder()
                        .setKind(StateEntry.Kind.ACTIVITY)
                        .setTime(seconds)
                        .build());
            }
        }
        if (!entries.isEmpty() || !chunk.changes.isEmpty()) {
            host.write(chunk.pos, chunk.changes, entries);
            chunk.changes = new IntArrayList();
            chunk.entries = new ArrayList<>();
        }
        chunk.voxels = null;
        chunk.touched = false;
        chunk.marked = false;
        recount(chunk);
    }

    private void recount(LiveChunk chunk) {
        long bytes = chunk.memoryBytes();
        memoryBytes += bytes - chunk.countedBytes;
        chunk.countedBytes = bytes;
    }

    private static int recentIndex(long x, long y, long z) {
        return (int) (((y & RECENT_MASK) << RECENT_BITS | (z & RECENT_MASK)) << RECENT_BITS | (x & RECENT_MASK));
    }
}
