package dev.loam.server.ops.map;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.ops.Worlds;
import dev.loam.server.world.PublishedChunk;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.World;
import java.util.List;

/** Says what is in memory over an area, as one hexadecimal digit of flags for each column, row by row. */
final class ColumnStates {
    private static final int IN_MEMORY = 1;
    private static final int HELD = 2;
    private static final int DIRTY = 4;
    private static final int TICKETED = 8;

    private ColumnStates() {}

    static String of(World world, Area area) {
        List<ColumnPos> columns = area.columns();
        int[] flags = new int[columns.size()];
        new Survey(world.atlas(), columns).forEachChunk((pos, chunk, held) -> {
            boolean dirty = chunk instanceof PublishedChunk.Encoded encoded
                    && !encoded.tail().isEmpty();
            mark(flags, area.indexOf(pos.column()), IN_MEMORY | (held ? HELD : 0) | (dirty ? DIRTY : 0));
        });
        for (Ticket ticket : Worlds.await(world.admin().tickets())) {
            ticket.columns(world.admin().geometry()).forEach(column -> mark(flags, area.indexOf(column), TICKETED));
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
