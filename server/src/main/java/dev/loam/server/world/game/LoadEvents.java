package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.world.PublishedChunk;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells modules of chunks and columns coming and going. It keeps nothing unless a module has asked for one of these
 * events.
 *
 * <p>A chunk that is written to as it goes stays until it is saved, and then leaves without a second event.
 */
final class LoadEvents {
    private static final int PAGE_BYTES = 120;
    private static final int COLUMN_BYTES = 48;

    /** The slots of a page that lie above slot 0, and that one. */
    private static final long FIRST_COLUMN = 0x0001_0001_0001_0001L;

    private final boolean isUsed;
    private final boolean hasColumns;
    private final Game game;
    private final Rulebook rules;
    private final Map<PagePos, Slots> pages = new LinkedHashMap<>();
    private final Set<Slots> withUntold = new LinkedHashSet<>();

    /** In how many pages each column has chunks that have had their load event, and not yet their unload. */
    private final Object2IntOpenHashMap<ColumnPos> toldByColumn = new Object2IntOpenHashMap<>();

    /** Once an unload event has changed something, later ones wait while storage is behind, and so do their chunks. */
    private boolean unloadsWrite;

    private final List<Host.Hold> postponed = new ArrayList<>();

    /** A page's chunks between their load and their unload, of which some have had no event yet. */
    private static final class Slots {
        final PagePos page;
        long known;
        long untold;

        /** While the page unloads: those that no callback has taken hold of again. */
        long leaving;

        Slots(PagePos page) {
            this.page = page;
        }

        boolean hasToldInColumnOf(int slot) {
            return (known & ~untold & FIRST_COLUMN << slot % (PagePos.SIZE * PagePos.SIZE)) != 0;
        }
    }

    LoadEvents(Game game) {
        this.game = game;
        rules = game.rules;
        hasColumns = !rules.columnLoads.isEmpty() || !rules.columnUnloads.isEmpty();
        isUsed = hasColumns || !rules.chunkLoads.isEmpty() || !rules.chunkUnloads.isEmpty();
    }

    /** This only notes the chunk, for the world may be in mid-change. */
    void loaded(ChunkPos pos, @Nullable PublishedChunk chunk) {
        if (isUsed && isHeardOf(pos, chunk)) {
            Slots slots = pages.computeIfAbsent(pos.page(), Slots::new);
            long fresh = 1L << pos.slot() & ~slots.known;
            if (slots.untold == 0) {
                withUntold.add(slots);
            }
            slots.known |= fresh;
            slots.untold |= fresh;
        }
    }

    /** Those that had their unload event and then stayed in memory count as loaded anew. */
    void held(PagePos page, long held) {
        if (isUsed) {
            Slots slots = pages.get(page);
            if (slots != null) {
                slots.leaving &= ~held;
            }
            PagePos.forEachSlot(
                    slots == null ? held : held & ~slots.known,
                    slot -> loaded(page.chunk(slot), game.host.published(page.chunk(slot))));
        }
    }

    /** Runs only while storage keeps up. */
    void tick() {
        postponed.forEach(Host.Hold::release);
        postponed.clear();
        for (Slots slots : List.copyOf(withUntold)) {
            for (long rest = slots.untold; rest != 0; rest &= rest - 1) {
                int slot = Long.numberOfTrailingZeros(rest);
                ChunkPos chunk = slots.page.chunk(slot);
                if (!hasColumns || slots.hasToldInColumnOf(slot) || openColumn(chunk.column())) {
                    slots.untold &= ~(1L << slot);
                    game.callbacks.tell(rules.chunkLoads, chunk);
                    if (game.mustPause()) {
                        return;
                    }
                }
            }
            if (slots.untold == 0) {
                withUntold.remove(slots);
            }
        }
    }

    /** The chunks are about to leave memory, unless something here takes hold of them. */
    void unloading(PagePos page, long leaving) {
        Slots slots = pages.get(page);
        if (slots != null) {
            slots.leaving = leaving;
            PagePos.forEachSlot(leaving & slots.known, slot -> {
                if ((slots.leaving & 1L << slot) != 0) {
                    unloading(slots, slot);
                }
            });
            if (slots.known == 0) {
                pages.remove(page);
            }
        } else if (!isUsed && !rules.unloadChecks.isEmpty()) {
            PagePos.forEachSlot(leaving, slot -> {
                if (isHeardOf(page.chunk(slot), game.host.published(page.chunk(slot)))) {
                    game.vetoes.keep(page.chunk(slot));
                }
            });
        }
    }

    void stop() {
        for (Slots slots : List.copyOf(pages.values())) {
            PagePos.forEachSlot(slots.known, slot -> close(slots, slot));
        }
    }

    long memoryBytes() {
        return (long) pages.size() * PAGE_BYTES + (long) toldByColumn.size() * COLUMN_BYTES;
    }

    /** Counts a page in, unless it must wait for its column's data. */
    private boolean openColumn(ColumnPos column) {
        if (toldByColumn.addTo(column, 1) == 0) {
            if (game.columns.isBeingRead(column)) {
                toldByColumn.removeInt(column);
                return false;
            }
            game.callbacks.tell(rules.columnLoads, column);
        }
        return true;
    }

    private void unloading(Slots slots, int slot) {
        ChunkPos chunk = slots.page.chunk(slot);
        if ((slots.untold & 1L << slot) != 0) {
            close(slots, slot);
        } else if (unloadsWrite && !game.host.isKeepingUp()) {
            postponed.add(game.host.hold(List.of(chunk), "its unload event, which waits for storage"));
        } else if (!game.vetoes.keep(chunk)) {
            close(slots, slot);
        }
    }

    private void close(Slots slots, int slot) {
        boolean told = (slots.untold & 1L << slot) == 0;
        // First, so that a callback that takes hold of the chunk again hears of it as of a new load.
        slots.known &= ~(1L << slot);
        slots.untold &= ~(1L << slot);
        if (told) {
            long before = game.work + game.stage.keptSteps();
            ChunkPos chunk = slots.page.chunk(slot);
            game.callbacks.tell(rules.chunkUnloads, chunk);
            if (hasColumns && !slots.hasToldInColumnOf(slot) && toldByColumn.addTo(chunk.column(), -1) == 1) {
                toldByColumn.removeInt(chunk.column());
                game.callbacks.tell(rules.columnUnloads, chunk.column());
            }
            unloadsWrite |= game.work + game.stage.keptSteps() != before;
            game.flushIfFull();
        } else if (slots.untold == 0) {
            withUntold.remove(slots);
        }
    }

    private static boolean isHeardOf(ChunkPos pos, @Nullable PublishedChunk chunk) {
        return !Columns.isData(pos) && !(chunk instanceof PublishedChunk.Unavailable);
    }
}
