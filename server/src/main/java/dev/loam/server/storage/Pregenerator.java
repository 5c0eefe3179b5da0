package dev.loam.server.storage;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.storage.format.StoredWorld;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes the records of the chunks that a stopped world lacks. Its journal must have been recovered, so that each edited
 * chunk has a record. Uniform chunks are quicker to generate than to read, and are left out. Thread-safe.
 */
public final class Pregenerator {
    private final WorldStore store;
    private final Keys keys;
    private final ChunkSource source;
    private final InstantSource clock;
    private final int minChunkY;
    private final int maxChunkY;

    public Pregenerator(WorldStore store, Keys keys, ChunkSource source, StoredWorld world, InstantSource clock) {
        this.store = store;
        this.keys = keys;
        this.source = source;
        this.clock = clock;
        minChunkY = world.getMinY() >> ChunkPos.SHIFT;
        maxChunkY = world.getMaxY() >> ChunkPos.SHIFT;
    }

    /** Changes nothing: the caller stores what it returns. */
    public List<Write> generate(List<ColumnPos> columns) throws StorageException {
        Map<PagePos, List<ColumnPos>> stacks = new LinkedHashMap<>();
        for (ColumnPos column : columns) {
            stacks.computeIfAbsent(column.chunk(0).page(), page -> new ArrayList<>())
                    .add(column);
        }
        List<Write> writes = new ArrayList<>();
        for (List<ColumnPos> stack : stacks.values()) {
            addAbsent(stack, writes);
        }
        return writes;
    }

    /** The columns share their pages, so one scan finds all that is stored of them. Layer by layer is the keys' order. */
    private void addAbsent(List<ColumnPos> stack, List<Write> writes) throws StorageException {
        Set<ChunkPos> stored = new HashSet<>();
        store.scan(Table.CHUNK, keys.stack(stack.get(0)), (key, value) -> stored.add(Keys.chunkOf(key)));
        long nowMillis = clock.millis();
        for (int y = minChunkY; y <= maxChunkY; y++) {
            for (ColumnPos column : stack) {
                ChunkPos chunk = column.chunk(y);
                if (!stored.contains(chunk)) {
                    Voxels voxels = source.generate(chunk);
                    if (!voxels.hasUniform()) {
                        writes.add(Commit.write(keys, new Snapshot(chunk, 0, voxels), nowMillis));
                    }
                }
            }
        }
    }
}
