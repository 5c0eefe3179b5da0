package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Protocol;
import dev.loam.server.api.Refusal;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.world.PublishedChunk;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Tells modules of chunks and columns coming and going, and keeps the chunks that they veto. It does nothing, and
 * keeps nothing, unless a module has asked for one of these events.
 *
 * <p>A chunk that is written to as it goes stays until it is saved, and then leaves without a second event.
 */
final class LoadEvents {
    private static final int MAX_VETOES = 1 << 16;
    private static final int CHUNK_BYTES = 96;

    final boolean isUsed;
    final boolean hasColumns;

    private final Game game;
    private final Rulebook rules;

    /** Every chunk between its load and its unload, of which those in {@code untold} have had no event yet. */
    private final Set<ChunkPos> known = new LinkedHashSet<>();

    private final Set<ChunkPos> untold = new LinkedHashSet<>();
    private final Map<ColumnPos, Column> columns = new HashMap<>();
    private final Map<ChunkPos, Host.Hold> vetoes = new LinkedHashMap<>();

    private static final class Column {
        final Host.Hold data;
        final LongSet layers = new LongOpenHashSet(4);
        boolean told;

        Column(Host.Hold data) {
            this.data = data;
        }
    }

    LoadEvents(Game game) {
        this.game = game;
        rules = game.rules;
        hasColumns = !rules.columnLoads.isEmpty() || !rules.columnUnloads.isEmpty();
        isUsed = hasColumns
                || !rules.chunkLoads.isEmpty()
                || !rules.chunkUnloads.isEmpty()
                || !rules.unloadChecks.isEmpty();
    }

    /** The chunk is in memory, and somebody wanted it. This only notes it, for the world may be in mid-change. */
    void wanted(ChunkPos chunk) {
        if (chunk.y() != StateEntries.COLUMN_LAYER
                && !(game.host.published(chunk) instanceof PublishedChunk.Unavailable)
                && known.add(chunk)) {
            untold.add(chunk);
        }
    }

    void tick() {
        for (ChunkPos chunk : List.copyOf(untold)) {
            if (!hasColumns || openColumn(chunk)) {
                untold.remove(chunk);
                game.callbacks.tell(rules.chunkLoads, chunk);
                game.flushIfFull();
            }
        }
        if (game.tick % Protocol.TICKS_PER_SECOND == 0) {
            for (ChunkPos chunk : List.copyOf(vetoes.keySet())) {
                Host.Hold old = vetoes.remove(chunk);
                veto(chunk);
                Objects.requireNonNull(old).release();
            }
        }
    }

    /** The chunks are about to leave memory, unless something here takes hold of them. */
    void unloading(PagePos page, long slots) {
        PagePos.forEachSlot(slots, slot -> {
            ChunkPos chunk = page.chunk(slot);
            if (known.contains(chunk) && (untold.contains(chunk) || !veto(chunk))) {
                close(chunk);
            }
        });
    }

    void stop() {
        List.copyOf(known).forEach(this::close);
    }

    long memoryBytes() {
        return (long) (known.size() + 2 * columns.size() + 4 * vetoes.size()) * CHUNK_BYTES;
    }

    /** Returns whether the column's data is there, so that the chunk can have its event. */
    private boolean openColumn(ChunkPos chunk) {
        ChunkPos data = chunk.column().chunk(StateEntries.COLUMN_LAYER);
        Column column =
                columns.computeIfAbsent(chunk.column(), key -> new Column(game.host.hold(List.of(data), "its column")));
        column.layers.add(chunk.y());
        if (!column.told && game.host.published(data) != null) {
            column.told = true;
            game.callbacks.tell(rules.columnLoads, chunk.column());
            game.borders.arrived(data);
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
            column.data.release();
        }
        game.flushIfFull();
    }

    /** Returns whether a module has kept the chunk. One that fails has not. */
    private boolean veto(ChunkPos chunk) {
        if (rules.unloadChecks.isEmpty() || vetoes.size() >= MAX_VETOES) {
            return false;
        }
        Throwable thrown = game.callbacks.attemptAll(rules.unloadChecks, check -> check.accept(game.world, chunk));
        String reason = game.callbacks.finish(thrown);
        if (thrown instanceof Refusal) {
            vetoes.put(
                    chunk, game.host.hold(List.of(chunk), "a veto of module " + game.stage.module() + ": " + reason));
        }
        return thrown instanceof Refusal;
    }
}
