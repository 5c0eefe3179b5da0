package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.v1.ColumnData;
import dev.loam.protocol.v1.Datum;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.world.SharedFrame;
import dev.loam.server.world.View;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells players what is shared of the columns in their views. While no loaded column shares any, it does nothing. */
final class SharedColumns {
    /** It is sent whole at each change, and to each joiner for hundreds of columns. */
    static final int MAX_BYTES = 16 << 10;

    /** The slots of one layer of a page. */
    private static final int LAYER_SLOTS = PagePos.SIZE * PagePos.SIZE;

    private final Game game;
    private final Map<ColumnPos, SharedFrame> published = new HashMap<>();

    /** The same columns, as slots of the pages of their data. */
    private final Object2LongMap<PagePos> slotsByPage = new Object2LongOpenHashMap<>();

    private final Set<LiveChunk> unsent = new LinkedHashSet<>();
    private long memoryBytes;

    SharedColumns(Game game) {
        this.game = game;
    }

    /** The chunk of a column's data has been read from the store. */
    void opened(LiveChunk data) {
        publish(data.pos, shared(data));
    }

    void changed(LiveChunk data) {
        unsent.add(data);
    }

    void unloaded(LiveChunk data) {
        publish(data.pos, List.of());
    }

    void flush() {
        if (unsent.isEmpty()) {
            return;
        }
        for (LiveChunk data : unsent) {
            List<Datum> shared = shared(data);
            game.host.whenDurable(() -> publish(data.pos, shared));
        }
        unsent.clear();
    }

    void viewMoved(GamePlayer player, View view) {
        player.view = view;
        if (published.isEmpty()) {
            return;
        }
        Set<ColumnPos> seen = seenIn(view);
        List<SharedFrame> frames = new ArrayList<>();
        player.columns.stream()
                .filter(column -> !seen.contains(column))
                .forEach(column -> frames.add(frame(column, List.of())));
        seen.stream()
                .filter(column -> !player.columns.contains(column))
                .forEach(column -> frames.add(published.get(column)));
        player.columns = seen;
        if (!frames.isEmpty()) {
            player.seat.share(frames);
        }
    }

    long memoryBytes() {
        return memoryBytes;
    }

    private void publish(ChunkPos data, List<Datum> shared) {
        ColumnPos column = data.column();
        SharedFrame frame = frame(column, shared);
        SharedFrame old = shared.isEmpty() ? published.remove(column) : published.put(column, frame);
        if (old == null && shared.isEmpty()) {
            return;
        }
        memoryBytes += (shared.isEmpty() ? 0 : frame.frame().length) - (old == null ? 0 : old.frame().length);
        if ((old == null || shared.isEmpty())
                && slotsByPage.mergeLong(data.page(), 1L << data.slot(), (a, b) -> a ^ b) == 0) {
            slotsByPage.removeLong(data.page());
        }
        List<SharedFrame> frames = List.of(frame);
        for (GamePlayer player : game.roster.present()) {
            if (shared.isEmpty() ? player.columns.remove(column) : sees(player.view, column)) {
                if (!shared.isEmpty()) {
                    player.columns.add(column);
                }
                player.seat.share(frames);
            }
        }
    }

    private Set<ColumnPos> seenIn(View view) {
        Set<ColumnPos> seen = new LinkedHashSet<>();
        for (int cell = 0; cell < view.cells(); cell++) {
            long slots = 0;
            for (long rest = view.held(cell); rest != 0; rest >>>= LAYER_SLOTS) {
                slots |= (char) rest;
            }
            if (slots != 0) {
                PagePos page =
                        Columns.dataOf(view.pageAt(cell).chunk(0).column()).page();
                PagePos.forEachSlot(
                        slots & slotsByPage.getLong(page),
                        slot -> seen.add(page.chunk(slot).column()));
            }
        }
        return seen;
    }

    private boolean sees(View view, ColumnPos column) {
        if (view.cellOf(column.chunk(view.center().y()).page()) == View.NO_CELL) {
            return false;
        }
        for (int y = game.host.heights().minChunkY(); y <= game.host.heights().maxChunkY(); y++) {
            if (view.holds(column.chunk(y))) {
                return true;
            }
        }
        return false;
    }

    private static List<Datum> shared(LiveChunk data) {
        return data.data == null ? List.of() : StateEntries.shared(data.data.entries());
    }

    private static SharedFrame frame(ColumnPos column, List<Datum> data) {
        ColumnData.Builder message =
                ColumnData.newBuilder().setColumn(column.chunk(0).toWire()).addAllData(data);
        return new SharedFrame(column, ServerMessage.newBuilder().setColumnData(message));
    }
}
