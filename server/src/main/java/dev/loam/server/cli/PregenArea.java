package dev.loam.server.cli;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.PagePos;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A disc of columns, less what lies beyond the border, cut into tiles that share no page. */
record PregenArea(ColumnPos centre, int radiusColumns, long borderBlocks, Geometry geometry) {
    private static final int TILE = 2 * PagePos.SIZE;

    /** Each tile's lowest column, nearest first. */
    List<ColumnPos> tiles() {
        Set<ColumnPos> tiles = new LinkedHashSet<>();
        for (Fold fold : geometry.around(centre.chunk(0), radiusColumns)) {
            ChunkPos from = fold.apply(centre.chunk(0));
            for (long z = first(from.z()); z <= last(from.z()); z += TILE) {
                for (long x = first(from.x()); x <= last(from.x()); x += TILE) {
                    tiles.add(new ColumnPos(from.face(), x, z));
                }
            }
        }
        return tiles.stream()
                .filter(tile -> !columnsOf(tile).isEmpty())
                .sorted(Comparator.comparingLong(
                        tile -> distanceSquared(tile.chunk(0).plus(TILE / 2, 0, TILE / 2))))
                .toList();
    }

    List<ColumnPos> columnsOf(ColumnPos tile) {
        List<ColumnPos> columns = new ArrayList<>();
        for (int i = 0; i < TILE * TILE; i++) {
            ChunkPos chunk = tile.chunk(0).plus(i % TILE, 0, i / TILE);
            if (has(chunk) && distanceSquared(chunk) <= (long) radiusColumns * radiusColumns) {
                columns.add(chunk.column());
            }
        }
        return columns;
    }

    private boolean has(ChunkPos chunk) {
        return geometry.contains(chunk) && isInside(chunk.x()) && isInside(chunk.z());
    }

    private long first(long middle) {
        return Math.max(middle - radiusColumns, -borderBlocks >> ChunkPos.SHIFT) & -TILE;
    }

    private long last(long middle) {
        return Math.min(middle + radiusColumns, borderBlocks >> ChunkPos.SHIFT);
    }

    private boolean isInside(long column) {
        return column >= -borderBlocks >> ChunkPos.SHIFT && column <= borderBlocks >> ChunkPos.SHIFT;
    }

    private long distanceSquared(ChunkPos chunk) {
        return geometry.distanceSquared(chunk, centre.chunk(0));
    }
}
