package dev.loam.server.ops.map;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.Places;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rectangle of columns from its north-west corner, as a caller gave it. It may reach past a border or an edge. */
record Area(@Nullable Integer face, long x, long z, int width, int depth) {
    static final int MAX_COLUMNS = 1 << 16;

    /** Far enough out that no view of a world reaches it, and near enough that no sum overflows. */
    static final long REACH_BLOCKS = 2 * BlockPos.LIMIT;

    /** Row by row. */
    List<ColumnPos> columns(WorldInfo world) {
        int on = Places.face(world, face);
        requireWithin(x, z, REACH_BLOCKS >> ChunkPos.SHIFT);
        if (width < 1 || depth < 1 || (long) width * depth > MAX_COLUMNS) {
            throw ApiException.badRequest("an area has 1 to " + MAX_COLUMNS + " columns");
        }
        List<ColumnPos> columns = new ArrayList<>(width * depth);
        for (int i = 0; i < width * depth; i++) {
            columns.add(new ColumnPos(on, x + i % width, z + i / width));
        }
        return columns;
    }

    static void requireWithin(long x, long z, long limit) {
        if (Math.min(x, z) < -limit || Math.max(x, z) > limit) {
            throw ApiException.badRequest("x and z go from " + -limit + " to " + limit);
        }
    }
}
