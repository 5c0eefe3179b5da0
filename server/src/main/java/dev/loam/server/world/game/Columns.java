package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StoredEntry;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a column's data in memory while any of its chunks is. The data is that of a chunk in a layer of its own. The
 * world knows which columns have ever had any, so the others cost nothing: no read, and no memory until they are used.
 */
final class Columns {
    private static final String REASON = "its column";
    private static final int PAGE_BYTES = 80;
    private static final int HOLD_BYTES = 240;

    private final Game game;
    private final Host host;
    private final Object2LongMap<PagePos> everWritten = new Object2LongOpenHashMap<>();
    private final Map<ColumnPos, Host.Hold> holds = new HashMap<>();

    Columns(Game game) {
        this.game = game;
        host = game.host;
    }

    static boolean isData(ChunkPos chunk) {
        return chunk.y() == StateEntries.COLUMN_LAYER;
    }

    static ChunkPos dataOf(ColumnPos column) {
        return column.chunk(StateEntries.COLUMN_LAYER);
    }

    void restore(StoredEntry stored) {
        everWritten.put(
                ChunkPos.from(stored.getChunk()).page(), stored.getEntry().getTime());
    }

    boolean isLoaded(ColumnPos column) {
        return hasChunks(column) && !isBeingRead(column);
    }

    /** For a column that has a chunk in memory: whether its data has yet to come. */
    boolean isBeingRead(ColumnPos column) {
        return wasWritten(column) && host.published(dataOf(column)) == null;
    }

    /** The chunk of a column's data, for a callback to use. Throws if the column is not loaded. */
    ChunkPos require(ColumnPos column) {
        if (!holds.containsKey(column)) {
            if (!hasChunks(column)) {
                throw new NotLoadedException(dataOf(column));
            }
            hold(column);
        }
        return dataOf(column);
    }

    void written(ChunkPos data) {
        if (!wasWritten(data.column())) {
            long slots = everWritten.mergeLong(data.page(), 1L << data.slot(), (a, b) -> a | b);
            host.write(StateEntries.columns(data.page(), slots));
        }
    }

    /** These chunks, and whatever must be read for their columns. */
    Collection<ChunkPos> withData(Collection<ChunkPos> chunks) {
        if (everWritten.isEmpty()) {
            return chunks;
        }
        Set<ChunkPos> all = new LinkedHashSet<>(chunks);
        for (ChunkPos chunk : chunks) {
            if (wasWritten(chunk.column())) {
                all.add(dataOf(chunk.column()));
            }
        }
        return all;
    }

    /** Returns whether updates that were waiting for the column have been resumed. */
    boolean loaded(ChunkPos chunk) {
        if (everWritten.isEmpty() && !game.borders.hasWaiters()) {
            return false;
        }
        ColumnPos column = chunk.column();
        if (!isData(chunk) && wasWritten(column) && !holds.containsKey(column)) {
            hold(column);
        }
        boolean resumes = game.borders.awaits(dataOf(column)) && isLoaded(column);
        if (resumes) {
            game.borders.arrived(dataOf(column));
        }
        return resumes;
    }

    void unloaded(PagePos page, long slots) {
        if (!holds.isEmpty()) {
            PagePos.forEachSlot(slots, slot -> {
                ColumnPos column = page.chunk(slot).column();
                Host.Hold hold = holds.get(column);
                if (hold != null && !hasChunks(column)) {
                    holds.remove(column);
                    hold.release();
                }
            });
        }
    }

    long memoryBytes() {
        return (long) everWritten.size() * PAGE_BYTES + (long) holds.size() * HOLD_BYTES;
    }

    private void hold(ColumnPos column) {
        ChunkPos data = dataOf(column);
        holds.put(column, wasWritten(column) ? host.hold(List.of(data), REASON) : host.holdEmpty(data, REASON));
    }

    private boolean wasWritten(ColumnPos column) {
        ChunkPos data = dataOf(column);
        return (everWritten.getLong(data.page()) & 1L << data.slot()) != 0;
    }

    private boolean hasChunks(ColumnPos column) {
        for (int y = host.heights().minChunkY(); y <= host.heights().maxChunkY(); y++) {
            if (host.published(column.chunk(y)) != null) {
                return true;
            }
        }
        return false;
    }
}
