package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.api.Generator;
import dev.loam.server.storage.format.StoredChunk;
import dev.loam.server.storage.format.StoredWorld;
import java.util.ArrayList;
import java.util.List;

/** Gets chunks: from the store if it has them, and from the generator only if it surely has not. Thread-safe. */
public final class ChunkSource {
    private static final ThreadLocal<char[]> SCRATCH = ThreadLocal.withInitial(() -> new char[ChunkPos.VOLUME]);

    private final WorldRecords records;
    private final Generator generator;

    public ChunkSource(WorldRecords records, Generator generator) {
        this.records = records;
        this.generator = generator;
    }

    /** How getting one chunk ended. */
    public sealed interface Result {}

    public record Loaded(Snapshot snapshot, boolean stored) implements Result {}

    /** It may work next time. */
    public record Failed(String cause) implements Result {}

    public record Corrupt(String cause) implements Result {}

    /** A module's generator has failed. That fails one load, where a fault in a built-in one stops the server. */
    public static final class GeneratorException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public GeneratorException(String message, Throwable cause) {
            super(message, cause);
        }
    }

    /** The far terrain of the same world. */
    public TileSource tiles(StoredWorld world) {
        return new TileSource(records, generator, world);
    }

    /** One result for each chunk, in order. */
    public List<Result> load(List<ChunkPos> chunks) {
        List<Read<StoredChunk>> reads = records.readChunks(chunks);
        List<Result> results = new ArrayList<>(chunks.size());
        for (int i = 0; i < chunks.size(); i++) {
            results.add(resolve(chunks.get(i), reads.get(i)));
        }
        return results;
    }

    private Result resolve(ChunkPos chunk, Read<StoredChunk> read) {
        if (read instanceof Read.Found<StoredChunk> found) {
            StoredChunk stored = found.value();
            return new Loaded(new Snapshot(chunk, stored.getRevision(), stored.getVoxels(), stored.getState()), true);
        }
        if (read instanceof Read.Failed<StoredChunk> failed) {
            return new Failed(failed.cause());
        }
        if (read instanceof Read.Corrupt<StoredChunk> corrupt) {
            return new Corrupt(corrupt.cause());
        }
        try {
            return new Loaded(new Snapshot(chunk, 0, generate(chunk)), false);
        } catch (GeneratorException e) {
            return new Failed(String.valueOf(e.getMessage()));
        }
    }

    /** Throws {@link GeneratorException} if a module's generator fails. */
    Voxels generate(ChunkPos chunk) {
        char[] voxels = SCRATCH.get();
        int uniform = chunk.y() == StateEntries.COLUMN_LAYER ? 0 : generator.generate(chunk, voxels);
        return uniform == Generator.FILLED ? VoxelCodec.encode(voxels) : VoxelCodec.uniform(uniform);
    }
}
