package dev.loam.server.cli;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.PagePos;
import dev.loam.server.world.Bounds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A disc of columns, less what lies beyond the border, cut into tiles that share no page. */
record PregenArea(ColumnPos centre, int radiusColumns, Bounds bounds) {
    private static final int TILE_X = PagePos.SIZE;
    private static final int TILE_Z = 4 * PagePos.SIZE;

    /** That of the store's keys. Each tile then lies past all the others, so RocksDB has little to search or merge. */
    private static final Comparator<ColumnPos> ORDER = Comparator.comparingInt(ColumnPos::face)
            .thenComparing(ColumnPos::x, Long::compareUnsigned)
            .thenComparing(ColumnPos::z, Long::compareUnsigned);

    /** Each tile's lowest column. */
    List<ColumnPos> tiles() {
        Set<ColumnPos> tiles = new TreeSet<>(ORDER);
        for (Fold fold : bounds.geometry().around(centre.chunk(0), radiusColumns)) {
            ChunkPos from = fold.apply(centre.chunk(0));
            for (long z = first(from.z()) & -TILE_Z; z <= last(from.z()); z += TILE_Z) {
                for (long x = first(from.x()) & -TILE_X; x <= last(from.x()); x += TILE_X) {
                    tiles.add(new ColumnPos(from.face(), x, z));
                }
            }
        }
        return tiles.stream().filter(tile -> !columnsOf(tile).isEmpty()).toList();
    }

    List<ColumnPos> columnsOf(ColumnPos tile) {
        List<ColumnPos> columns = new ArrayList<>();
        for (int i = 0; i < TILE_X * TILE_Z; i++) {
            ChunkPos chunk = tile.chunk(0).plus(i % TILE_X, 0, i / TILE_X);
            if (bounds.contains(chunk.column()) && distanceSquared(chunk) <= (long) radiusColumns * radiusColumns) {
                columns.add(chunk.column());
            }
        }
        return columns;
    }

    private long first(long middle) {
        return Math.max(middle - radiusColumns, bounds.minColumn());
    }

    private long last(long middle) {
        return Math.min(middle + radiusColumns, bounds.maxColumn());
    }

    private long distanceSquared(ChunkPos chunk) {
        return bounds.geometry().distanceSquared(chunk, centre.chunk(0));
    }
}
