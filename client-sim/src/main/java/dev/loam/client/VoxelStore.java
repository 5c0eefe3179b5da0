package dev.loam.client;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Voxels;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The voxels of held chunks: all encoded, and those read lately expanded too. Guarded by its {@link LocalWorld}. */
final class VoxelStore {
    private static final int MAX_EXPANDED = 256;
    private static final long MAX_BYTES = 512L << 20;

    private final int blockCount;
    private final Map<ChunkPos, StoredChunk> chunks = new HashMap<>();
    private final Map<ChunkPos, char[]> expanded = new LinkedHashMap<>(16, 0.75f, true);
    private long sizeBytes;

    VoxelStore(int blockCount) {
        this.blockCount = blockCount;
    }

    void put(ChunkPos at, Voxels voxels) {
        if (voxels.getFormCase() == Voxels.FormCase.FORM_NOT_SET) {
            throw new ProtocolException(at + " came without voxels");
        }
        checkBlock(voxels.getUniform());
        remove(at);
        StoredChunk chunk = new StoredChunk(voxels);
        chunks.put(at, chunk);
        grow(chunk.sizeBytes());
    }

    void remove(ChunkPos at) {
        StoredChunk gone = chunks.remove(at);
        if (gone != null) {
            sizeBytes -= gone.sizeBytes();
            expanded.remove(at);
        }
    }

    void apply(ChunkPos at, Delta delta) {
        for (int i = 0; i < delta.getChangesCount(); i++) {
            if (delta.getChanges(i) < 0) {
                throw new ProtocolException("a change lies outside " + at);
            }
            checkBlock((char) delta.getChanges(i));
        }
        StoredChunk chunk = stored(at);
        long before = chunk.sizeBytes();
        chunk.append(delta);
        grow(chunk.sizeBytes() - before);
        char[] voxels = expanded.get(at);
        if (voxels != null) {
            Changes.apply(delta, voxels);
        }
    }

    int block(ChunkPos chunk, int voxelIndex) {
        int uniform = stored(chunk).uniformBlock();
        if (uniform >= 0) {
            return uniform;
        }
        char[] voxels = expanded.get(chunk);
        if (voxels == null) {
            voxels = expanded.size() == MAX_EXPANDED
                    ? Objects.requireNonNull(
                            expanded.remove(expanded.keySet().iterator().next()))
                    : new char[ChunkPos.VOLUME];
            expanded.put(chunk, copy(chunk, voxels));
        }
        return voxels[voxelIndex];
    }

    char[] copy(ChunkPos at, char[] into) {
        checkBlock(stored(at).expand(into));
        return into;
    }

    private StoredChunk stored(ChunkPos at) {
        return Objects.requireNonNull(chunks.get(at));
    }

    private void checkBlock(int block) {
        if (block < 0 || block >= blockCount) {
            throw new ProtocolException("block id " + block + " is not in the world's table");
        }
    }

    private void grow(long bytes) {
        sizeBytes += bytes;
        if (sizeBytes > MAX_BYTES) {
            throw new ProtocolException("the server sent more than " + (MAX_BYTES >> 20) + " MB of chunks to hold");
        }
    }
}
