package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.world.PublishedChunk;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells modules of chunks and columns coming and going. It keeps nothing unless a module has asked for one of these
 * events.
 *
 * <p>A chunk that is written to as it goes stays until it is saved, and then leaves without a second event.
 */
final class LoadEvents {
    private static final int CHUNK_BYTES = 96;

    final boolean isUsed;

    private final boolean hasColumns;
    private final Game game;
    private final Rulebook rules;

    /** Every chunk between its load and its unload, of which those in {@code untold} have had no event yet. */
    private final Set<ChunkPos> known = new LinkedHashSet<>();

    private final Set<ChunkPos> untold = new LinkedHashSet<>();
    private final Map<ColumnPos, Column> columns = new HashMap<>();

    private static final class Column {
        final LongSet layers = new LongOpenHashSet(4);
        boolean told;
    }

    LoadEvents(Game game) {
        this.game = game;
        rules = game.rules;
        hasColumns = !rules.columnLoads.isEmpty() || !rules.columnUnloads.isEmpty();
        isUsed = hasColumns || !rules.chunkLoads.isEmpty() || !rules.chunkUnloads.isEmpty();
    }

    /** The chunk is in memory, and somebody wanted it. This only notes it, for the world may be in mid-change. */
    void wanted(ChunkPos chunk) {
        if (isHeardOf(chunk) && known.add(chunk)) {
            untold.add(chunk);
        }
    }

    void tick() {
        for (ChunkPos chunk : List.copyOf(untold)) {
            if (!hasColumns || openColumn(chunk)) {
                untold.remove(chunk);
                game.callbacks.tell(rules.chunkLoads, chunk);
                if (game.mustPause()) {
                    return;
                }
            }
        }
    }

    /** The chunks are about to leave memory, unless something here takes hold of them. */
    void unloading(PagePos page, long slots) {
        if (!isUsed && rules.unloadChecks.isEmpty()) {
            return;
        }
        PagePos.forEachSlot(slots, slot -> {
            ChunkPos chunk = page.chunk(slot);
            if (!isUsed) {
                if (isHeardOf(chunk)) {
                    game.vetoes.keep(chunk);
                }
            } else if (known.contains(chunk) && (untold.contains(chunk) || !game.vetoes.keep(chunk))) {
                close(chunk);
            }
        });
    }

    void stop() {
        List.copyOf(known).forEach(this::close);
    }

    long memoryBytes() {
        return (long) (known.size() + 2 * columns.size()) * CHUNK_BYTES;
    }

    /** Returns whether the column's data is there, so that the chunk can have its event. */
    private boolean openColumn(ChunkPos chunk) {
        Column column = columns.computeIfAbsent(chunk.column(), key -> new Column());
        column.layers.add(chunk.y());
        if (!column.told && game.columns.isLoaded(chunk.column())) {
            column.told = true;
            game.callbacks.tell(rules.columnLoads, chunk.column());
        }
        return column.told;
    }

    private void close(ChunkPos chunk) {
        // First, so that a callback that takes hold of the chunk again hears of it as of a new load.
        known.remove(chunk);
        if (!untold.remove(chunk)) {
            game.callbacks.tell(rules.chunkUnloads, chunk);
        }
        Column column = columns.get(chunk.column());
        if (column != null && column.layers.remove(chunk.y()) && column.layers.isEmpty()) {
            if (column.told) {
                game.callbacks.tell(rules.columnUnloads, chunk.column());
            }
            columns.remove(chunk.column());
        }
        game.flushIfFull();
    }

    private boolean isHeardOf(ChunkPos chunk) {
        return !Columns.isData(chunk) && !(game.host.published(chunk) instanceof PublishedChunk.Unavailable);
    }
}
