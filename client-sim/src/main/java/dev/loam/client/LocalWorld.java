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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The chunks and far tiles that the server has given to one client. Any thread may read; synchronize on it to make several reads see
 * one moment. Voxels are decoded when they are read, so that is when bad ones throw {@link ProtocolException} and end
 * the connection.
 */
public final class LocalWorld {
    private static final int MAX_PAGES = 1 << 15;

    private static final class Page {
        long held;
        long unavailable;
        /** Null while every revision is 0. */
        long @Nullable [] revisions;

        long revision(int slot) {
            return revisions == null ? 0 : revisions[slot];
        }

        void setRevision(int slot, long revision) {
            if (revisions == null && revision != 0) {
                revisions = new long[PagePos.SLOTS];
            }
            if (revisions != null) {
                revisions[slot] = revision;
            }
        }
    }

    private final WorldInfo info;
    private final Geometry geometry;
    private final @Nullable VoxelStore store;
    private final Consumer<ProtocolException> onBadVoxels;
    private final Map<PagePos, Page> pages = new HashMap<>();
    private int heldCount;

    LocalWorld(WorldInfo info, boolean keepsVoxels, Consumer<ProtocolException> onBadVoxels) {
        this.info = info;
        geometry = Geometry.of(info);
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
        return readable(at.chunk()) == null
                ? OptionalInt.empty()
                : OptionalInt.of(read(voxels -> voxels.block(at.chunk(), at.voxelIndex())));
    }

    /** A copy of the chunk's block ids; empty if it is not held or is unavailable. */
    public synchronized Optional<char[]> voxels(ChunkPos at) {
        return readable(at) == null ? Optional.empty() : Optional.of(read(voxels -> voxels.copy(at)));
    }

    /** Empty if the chunk is not held or is unavailable. */
    public synchronized OptionalLong revision(ChunkPos at) {
        Page page = readable(at);
        return page == null ? OptionalLong.empty() : OptionalLong.of(page.revision(at.slot()));
    }

    /** An unavailable chunk counts as held. */
    public synchronized boolean holds(ChunkPos at) {
        Page page = pages.get(at.page());
        return page != null && (page.held >>> at.slot() & 1) != 0;
    }

    /** Whether the server reported the chunk as damaged. */
    public synchronized boolean isUnavailable(ChunkPos at) {
        return holds(at) && readable(at) == null;
    }

    public synchronized int heldCount() {
        return heldCount;
    }

    public synchronized Set<ChunkPos> heldChunks() {
        Set<ChunkPos> held = new HashSet<>();
        pages.forEach((at, page) -> PagePos.forEachSlot(page.held, slot -> held.add(at.chunk(slot))));
        return held;
    }

    /** Whether any of a chunk or a tile is within the world's height. */
    public boolean isInHeight(ChunkPos at) {
        return at.y() >= layerOf(info.getMinY(), at) && at.y() <= layerOf(info.getMaxY(), at);
    }

    /** Whether a chunk or a tile is held, or finer ones that fill all of it that is within the world's height. */
    public synchronized boolean covers(ChunkPos at) {
        return holds(at) || !isInHeight(at) || (at.level() > 0 && isCovered(at));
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
        List<ChunkPos> centers = geometry.around(center, radiusChunks).stream()
                .map(fold -> fold.apply(center))
                .toList();
        int missing = 0;
        for (int i = 0; i < centers.size(); i++) {
            missing += missing(centers.get(i), radiusChunks, centers.subList(0, i));
        }
        return missing;
    }

    /** Counts those on one face, round a centre that may be off it, but for what is round the centres already done. */
    private int missing(ChunkPos center, int radiusChunks, List<ChunkPos> done) {
        long limit = (long) radiusChunks * radiusChunks;
        long lowest = Math.max(center.y() - radiusChunks, layerOf(info.getMinY(), center));
        long highest = Math.min(center.y() + radiusChunks, layerOf(info.getMaxY(), center));
        PagePos from =
                center.plus(-radiusChunks, lowest - center.y(), -radiusChunks).page();
        PagePos to =
                center.plus(radiusChunks, highest - center.y(), radiusChunks).page();
        int missing = 0;
        for (long y = from.y(); y <= to.y(); y++) {
            for (long z = from.z(); z <= to.z(); z++) {
                for (long x = from.x(); x <= to.x(); x++) {
                    PagePos at = new PagePos(center.face(), x, y, z, center.level());
                    Page page = pages.get(at);
                    for (long rest = page == null ? -1 : ~page.held; rest != 0; rest &= rest - 1) {
                        ChunkPos chunk = at.chunk(Long.numberOfTrailingZeros(rest));
                        if (chunk.y() >= lowest
                                && chunk.y() <= highest
                                && chunk.distanceSquared(center) <= limit
                                && geometry.contains(chunk)
                                && !covers(chunk)
                                && done.stream().noneMatch(other -> chunk.distanceSquared(other) <= limit)) {
                            missing++;
                        }
                    }
                }
            }
        }
        return missing;
    }

    private boolean isCovered(ChunkPos tile) {
        for (int octant = 0; octant < PagePos.OCTANTS; octant++) {
            if (!covers(tile.child(octant))) {
                return false;
            }
        }
        return true;
    }

    private static int layerOf(int y, ChunkPos like) {
        return y >> (ChunkPos.SHIFT + like.level());
    }

    synchronized void put(ChunkPos at, long revision, Chunk chunk) {
        if (revision < 0) {
            throw new ProtocolException(at + " has a revision above 2^63");
        }
        if (store != null) {
            store.put(at, chunk.getVoxels());
        }
        hold(at.page(), 1L << at.slot()).setRevision(at.slot(), revision);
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
        Page page = hold(at, slots);
        if (page.revisions != null) {
            PagePos.forEachSlot(slots, slot -> page.setRevision(slot, 0));
        }
    }

    synchronized void putUnavailable(PagePos at, long slots) {
        remove(at, slots);
        hold(at, slots).unavailable |= slots;
    }

    synchronized void remove(PagePos at, long slots) {
        Page page = pages.get(at);
        if (page == null) {
            return;
        }
        heldCount -= Long.bitCount(page.held & slots);
        page.held &= ~slots;
        if (page.held == 0) {
            pages.remove(at);
        }
        if (store != null) {
            PagePos.forEachSlot(slots, slot -> store.remove(at.chunk(slot)));
        }
    }

    /** Returns false for changes that the chunk has already. A light client gives an empty {@code delta}. */
    synchronized boolean apply(ChunkPos at, long fromRevision, int changeCount, Delta delta) {
        Page page = readable(at);
        if (page == null) {
            throw new ProtocolException("a delta came for " + at + ", which the client does not have");
        }
        long revision = page.revision(at.slot());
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
        page.setRevision(at.slot(), revision + changeCount);
        return true;
    }

    private Page hold(PagePos at, long slots) {
        if (pages.size() > MAX_PAGES) {
            throw new ProtocolException("the server sent more than " + MAX_PAGES + " pages of chunks to hold");
        }
        Page page = pages.computeIfAbsent(at, unused -> new Page());
        heldCount += Long.bitCount(slots & ~page.held);
        page.held |= slots;
        page.unavailable &= ~slots;
        return page;
    }

    private @Nullable Page readable(ChunkPos at) {
        Page page = pages.get(at.page());
        return page != null && ((page.held & ~page.unavailable) >>> at.slot() & 1) != 0 ? page : null;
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
