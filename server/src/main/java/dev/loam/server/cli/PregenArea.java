package dev.loam.server.cli;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A disc of columns, less what lies beyond the border, cut into tiles that share no page. */
record PregenArea(ColumnPos centre, int radiusColumns, long borderBlocks) {
    private static final int TILE = 2 * PagePos.SIZE;

    /** Each tile's lowest column, nearest first. */
    List<ColumnPos> tiles() {
        List<ColumnPos> tiles = new ArrayList<>();
        for (long z = (centre.z() - radiusColumns) & -TILE; z <= centre.z() + radiusColumns; z += TILE) {
            for (long x = (centre.x() - radiusColumns) & -TILE; x <= centre.x() + radiusColumns; x += TILE) {
                if (!columnsOf(new ColumnPos(x, z)).isEmpty()) {
                    tiles.add(new ColumnPos(x, z));
                }
            }
        }
        tiles.sort(Comparator.comparingLong(tile -> distanceSquared(tile.x() + TILE / 2, tile.z() + TILE / 2)));
        return tiles;
    }

    List<ColumnPos> columnsOf(ColumnPos tile) {
        List<ColumnPos> columns = new ArrayList<>();
        for (long z = tile.z(); z < tile.z() + TILE; z++) {
            for (long x = tile.x(); x < tile.x() + TILE; x++) {
                if (distanceSquared(x, z) <= (long) radiusColumns * radiusColumns && isInside(x) && isInside(z)) {
                    columns.add(new ColumnPos(x, z));
                }
            }
        }
        return columns;
    }

    private boolean isInside(long column) {
        return column >= -borderBlocks >> ChunkPos.SHIFT && column <= borderBlocks >> ChunkPos.SHIFT;
    }

    private long distanceSquared(long x, long z) {
        return new ColumnPos(x, z).chunk(0).distanceSquared(centre.chunk(0));
    }
}
