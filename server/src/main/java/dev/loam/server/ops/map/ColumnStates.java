package dev.loam.server.ops.map;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.ops.Worlds;
import dev.loam.server.world.PublishedChunk;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.World;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.List;

/** Says what is in memory over an area, as one hexadecimal digit of flags for each column, row by row. */
final class ColumnStates {
    private static final int IN_MEMORY = 1;
    private static final int HELD = 2;
    private static final int DIRTY = 4;
    private static final int TICKETED = 8;

    private ColumnStates() {}

    static String of(World world, Area area) {
        Sheet sheet = Sheet.of(world);
        List<ColumnPos> columns = area.columns(world.admin().info());
        Object2IntMap<ColumnPos> places = new Object2IntOpenHashMap<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            if (sheet.shows(columns.get(i))) {
                places.put(sheet.geometry().wrap(columns.get(i)), i);
            }
        }
        int[] flags = new int[columns.size()];
        new Survey(world.atlas(), List.copyOf(places.keySet())).forEachChunk((pos, chunk, held) -> {
            boolean dirty = chunk instanceof PublishedChunk.Encoded encoded
                    && !encoded.tail().isEmpty();
            mark(flags, places.getOrDefault(pos.column(), -1), IN_MEMORY | (held ? HELD : 0) | (dirty ? DIRTY : 0));
        });
        for (Ticket ticket : Worlds.await(world.admin().tickets())) {
            ticket.columns(sheet.geometry()).forEach(column -> mark(flags, places.getOrDefault(column, -1), TICKETED));
        }
        StringBuilder digits = new StringBuilder(flags.length);
        for (int state : flags) {
            digits.append(Character.forDigit(state, 16));
        }
        return digits.toString();
    }

    private static void mark(int[] flags, int index, int flag) {
        if (index >= 0) {
            flags[index] |= flag;
        }
    }
}
