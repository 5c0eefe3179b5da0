package dev.loam.server.ops.map;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.Places;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A square of terrain, {@code 128 << level} blocks wide. Its cost is in the columns that it reads, so one that spans
 * more than 16 by 16 reads that many, evenly spread, and has one pixel for each.
 */
record Tile(@Nullable Integer face, int level, long x, long z) {
    static final int MAX_LEVEL = 6;

    private static final int PIXELS = 128;
    private static final int MAX_COLUMNS_ACROSS = 16;

    /** The columns of the {@link Sheet} to read, row by row. */
    List<ColumnPos> columns(WorldInfo world) {
        int on = Places.face(world, face);
        if (level < 0 || level > MAX_LEVEL) {
            throw ApiException.badRequest("a tile's level is 0 to " + MAX_LEVEL);
        }
        Area.requireWithin(x, z, Area.REACH_BLOCKS / (PIXELS << level));
        int stride = spanColumns() / columnsAcross();
        List<ColumnPos> columns = new ArrayList<>();
        for (int dz = stride / 2; dz < spanColumns(); dz += stride) {
            for (int dx = stride / 2; dx < spanColumns(); dx += stride) {
                columns.add(new ColumnPos(on, x * spanColumns() + dx, z * spanColumns() + dz));
            }
        }
        return columns;
    }

    int columnsAcross() {
        return Math.min(spanColumns(), MAX_COLUMNS_ACROSS);
    }

    int pixelsAcross() {
        return spanColumns() > MAX_COLUMNS_ACROSS ? MAX_COLUMNS_ACROSS : PIXELS;
    }

    int blocksPerPixel() {
        return (PIXELS << level) / pixelsAcross();
    }

    private int spanColumns() {
        return (PIXELS << level) / ChunkPos.SIZE;
    }
}
