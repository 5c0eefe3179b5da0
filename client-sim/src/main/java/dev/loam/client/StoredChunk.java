package dev.loam.client;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Voxels;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** A chunk's voxels as they came, and the changes since. Guarded by its {@link LocalWorld}. */
final class StoredChunk {
    private static final int MAX_TAIL = 4096;

    private Voxels base;
    private final IntArrayList tail = new IntArrayList();

    StoredChunk(Voxels base) {
        this.base = base;
    }

    void append(Delta delta) {
        for (int i = 0; i < delta.getChangesCount(); i++) {
            tail.add(delta.getChanges(i));
        }
        if (tail.size() > MAX_TAIL) {
            char[] voxels = new char[ChunkPos.VOLUME];
            expand(voxels);
            base = VoxelCodec.encode(voxels);
            tail.clear();
            tail.trim();
        }
    }

    /** The chunk's one block, or -1 if it must be expanded to be read. */
    int uniformBlock() {
        return base.hasUniform() && tail.isEmpty() ? base.getUniform() : -1;
    }

    /** Returns the highest block id that the chunk came with. */
    int expand(char[] voxels) {
        int highest = VoxelCodec.decode(base, voxels);
        for (int i = 0; i < tail.size(); i++) {
            Changes.apply(tail.getInt(i), voxels);
        }
        return highest;
    }

    long sizeBytes() {
        return base.getSerializedSize() + (long) tail.size() * Integer.BYTES;
    }
}
