package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * The voxels of chunks whose blocks have lately been asked for, uncommitted changes included. The game changes them in place
 * and then journals the changes, so this is only a cache, and a chunk that goes quiet shrinks again.
 */
final class ExpandedChunks {
    private static final int CHUNK_BYTES = ChunkPos.VOLUME * Character.BYTES;
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int MAX_CHUNKS = 4096;

    private final WorldContext context;
    private final Residency residency;
    private final DirtyChunks dirtyChunks;

    private final Object2ObjectLinkedOpenHashMap<ChunkPos, Expanded> quietestFirst =
            new Object2ObjectLinkedOpenHashMap<>();

    private long decodes;

    private static final class Expanded {
        final char[] voxels;
        long readAtNanos;

        Expanded(char[] voxels) {
            this.voxels = voxels;
        }
    }

    ExpandedChunks(WorldContext context, Residency residency, DirtyChunks dirtyChunks) {
        this.context = context;
        this.residency = residency;
        this.dirtyChunks = dirtyChunks;
    }

    /** The chunk must be loaded and available. */
    char[] voxels(ChunkPos pos) {
        Expanded expanded = quietestFirst.getAndMoveToLast(pos);
        if (expanded == null) {
            long capacity =
                    Math.max(1, Math.min(MAX_CHUNKS, context.surroundings().memoryBytes() / 8 / CHUNK_BYTES));
            while (quietestFirst.size() >= capacity) {
                quietestFirst.removeFirst();
            }
            expanded = new Expanded(expand(pos));
            decodes++;
            quietestFirst.put(pos, expanded);
        }
        expanded.readAtNanos = context.nowNanos();
        return expanded.voxels;
    }

    long decodes() {
        return decodes;
    }

    void shrinkQuiet() {
        while (!quietestFirst.isEmpty()
                && context.nowNanos() - quietestFirst.values().iterator().next().readAtNanos > QUIET_NANOS) {
            quietestFirst.removeFirst();
        }
    }

    long memoryBytes() {
        return (long) quietestFirst.size() * CHUNK_BYTES;
    }

    private char[] expand(ChunkPos pos) {
        char[] voxels = PublishedChunk.encoded(pos, Objects.requireNonNull(residency.published(pos)))
                .expand();
        DirtyChunk dirty = dirtyChunks.get(pos);
        if (dirty != null) {
            dirty.applyUncommitted(voxels);
        }
        return voxels;
    }
}
