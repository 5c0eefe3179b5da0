package dev.loam.client;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Chunk;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Ring;
import dev.loam.protocol.v1.Voxels;
import dev.loam.protocol.v1.WorldInfo;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The chunks and far tiles that the server has given to one client. Any thread may read; synchronize on it to make
 * several reads see one moment. Voxels are decoded when they are read, so that is when bad ones throw
 * {@link ProtocolException} and end the connection.
 */
public final class LocalWorld {
    private final WorldInfo info;
    private final Geometry geometry;
    private final @Nullable VoxelStore store;
    private final Consumer<ProtocolException> onBadVoxels;
    private final Holdings held;

    LocalWorld(WorldInfo info, boolean keepsVoxels, Consumer<ProtocolException> onBadVoxels) {
        this.info = info;
        geometry = Geometry.of(info);
        held = new Holdings(info, geometry);
        this.store = keepsVoxels ? new VoxelStore(info.getBlocksCount()) : null;
        this.onBadVoxels = onBadVoxels;
    }

    public WorldInfo info() {
        return info;
    }

    public Geometry geometry() {
        return geometry;
    }

    /** Throws {@link IllegalArgumentException} if the world has no such block. */
    public int blockId(String name) {
        int id = info.getBlocksList().indexOf(name);
        if (id < 0) {
            throw new IllegalArgumentException("the world has no block named " + name);
        }
        return id;
    }

    /** The block's id; empty if its chunk is not held or is unavailable. The address may have run off its face. */
    public synchronized OptionalInt block(BlockPos address) {
        BlockPos at = geometry.wrap(address);
        ChunkPos chunk = at.chunk();
        return held.isReadable(chunk)
                ? OptionalInt.of(read(voxels -> voxels.block(chunk, at.voxelIndex())))
                : OptionalInt.empty();
    }

    /** A copy of the chunk's block ids; empty if it is not held or is unavailable. */
    public Optional<char[]> voxels(ChunkPos at) {
        return voxels(at, new char[ChunkPos.VOLUME]);
    }

    /** The same, in an array of {@link ChunkPos#VOLUME} that the caller uses again and again. */
    public synchronized Optional<char[]> voxels(ChunkPos at, char[] into) {
        return held.isReadable(at) ? Optional.of(read(voxels -> voxels.copy(at, into))) : Optional.empty();
    }

    /** Empty if the chunk is not held or is unavailable. */
    public synchronized OptionalLong revision(ChunkPos at) {
        return held.isReadable(at) ? OptionalLong.of(held.revision(at)) : OptionalLong.empty();
    }

    /** An unavailable chunk counts as held. */
    public synchronized boolean holds(ChunkPos at) {
        return held.contains(at);
    }

    /** Whether the server reported the chunk as damaged. */
    public synchronized boolean isUnavailable(ChunkPos at) {
        return held.contains(at) && !held.isReadable(at);
    }

    public synchronized int heldCount() {
        return held.count();
    }

    public synchronized Set<ChunkPos> heldChunks() {
        return held.all();
    }

    /** Whether any of a chunk or a tile is within the world's height. */
    public boolean isInHeight(ChunkPos at) {
        return held.isInHeight(at);
    }

    /** Whether a chunk or a tile is held, or finer ones that fill all of it that is within the world's height. */
    public synchronized boolean covers(ChunkPos at) {
        return held.covers(at);
    }

    /** The octants of a tile that are to be drawn, since nothing finer fills them: bit n is {@link ChunkPos#child} n. */
    public synchronized int shownOctants(ChunkPos tile) {
        int shown = 0;
        for (int octant = 0; octant < PagePos.OCTANTS; octant++) {
            shown |= covers(tile.child(octant)) ? 0 : 1 << octant;
        }
        return shown;
    }

    /** The finest chunk or tile that is held at a place. */
    public synchronized Optional<ChunkPos> finestAt(BlockPos at) {
        ChunkPos chunk = geometry.wrap(at).chunk();
        return IntStream.rangeClosed(0, Protocol.MAX_LEVEL)
                .mapToObj(chunk::atLevel)
                .filter(this::holds)
                .findFirst();
    }

    /** As {@link #block}, from the {@linkplain #finestAt finest} chunk or tile that is held there. */
    public synchronized OptionalInt seenBlock(BlockPos address) {
        BlockPos at = geometry.wrap(address);
        int level = finestAt(at).map(ChunkPos::level).orElse(0);
        if (level == 0) {
            return block(at);
        }
        int voxel = new BlockPos(at.x() >> level, at.y() >> level, at.z() >> level).voxelIndex();
        return OptionalInt.of(read(voxels -> voxels.block(at.chunk().atLevel(level), voxel)));
    }

    /** How many tiles of the rings round a chunk are not {@linkplain #covers covered}. */
    public synchronized int gaps(ChunkPos center, List<Ring> rings) {
        int gaps = 0;
        for (int level = 1; level <= rings.size(); level++) {
            gaps += missing(center.atLevel(level), rings.get(level - 1).getLoadRadius());
        }
        return gaps;
    }

    /** How many chunks, or tiles of the centre's level, are not {@linkplain #covers covered} in a sphere. */
    public synchronized int missing(ChunkPos center, int radiusChunks) {
        return held.missing(center, radiusChunks);
    }

    synchronized void put(ChunkPos at, long revision, Chunk chunk) {
        if (revision < 0) {
            throw new ProtocolException(at + " has a revision above 2^63");
        }
        if (store != null) {
            store.put(at, chunk.getVoxels());
        }
        held.add(at.page(), 1L << at.slot(), revision);
        if (chunk.getChangesCount() > 0) {
            Delta since =
                    Delta.newBuilder().addAllChanges(chunk.getChangesList()).build();
            apply(at, revision, since.getChangesCount(), since);
        }
    }

    synchronized void putUniform(PagePos at, long slots, int block) {
        if (store != null) {
            Voxels voxels = VoxelCodec.uniform(block);
            PagePos.forEachSlot(slots, slot -> store.put(at.chunk(slot), voxels));
        }
        held.add(at, slots, 0);
    }

    synchronized void putUnavailable(PagePos at, long slots) {
        remove(at, slots);
        held.addUnavailable(at, slots);
    }

    synchronized void remove(PagePos at, long slots) {
        held.remove(at, slots);
        if (store != null) {
            PagePos.forEachSlot(slots, slot -> store.remove(at.chunk(slot)));
        }
    }

    /** Returns false for changes that the chunk has already. A light client gives an empty {@code delta}. */
    synchronized boolean apply(ChunkPos at, long fromRevision, int changeCount, Delta delta) {
        if (!held.isReadable(at)) {
            throw new ProtocolException("a delta came for " + at + ", which the client does not have");
        }
        long revision = held.revision(at);
        if (fromRevision >= 0 && fromRevision <= revision - changeCount) {
            return false;
        }
        if (fromRevision != revision) {
            throw new ProtocolException(
                    "a delta from revision " + fromRevision + " came for " + at + ", which is at " + revision);
        }
        if (store != null) {
            store.apply(at, delta);
        }
        held.add(at.page(), 1L << at.slot(), revision + changeCount);
        return true;
    }

    private <T> T read(Function<VoxelStore, T> reader) {
        if (store == null) {
            throw new IllegalStateException("this client keeps no voxels");
        }
        try {
            return reader.apply(store);
        } catch (ProtocolException e) {
            onBadVoxels.accept(e);
            throw e;
        }
    }
}
