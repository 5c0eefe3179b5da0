package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.PagePos;
import java.util.List;

/** Numbers the pages round a centre as cells, and ranks their chunks in the order in which a player needs them. */
sealed interface Grid permits CubeGrid, UnfoldedGrid {
    int SLOT_BITS = 3 * PagePos.SHIFT;

    /** A grid with every chunk that is within the radius. */
    static Grid around(ChunkPos center, int radius, Heading heading, HeightRange heights, Geometry geometry) {
        int[] order = NearestFirst.offsets(radius, heading);
        List<Fold> folds = geometry.around(center, radius);
        return folds.size() == 1
                ? new CubeGrid(center, radius, heights, order)
                : new UnfoldedGrid(center, radius, heights, order, geometry, folds);
    }

    int cells();

    PagePos pageAt(int cell);

    /** Or {@link View#NO_CELL}. */
    int cellOf(PagePos page);

    /** The cell and the slot of a rank, side by side in one int, or {@link View#NO_CELL}. Ranks may share a place. */
    int place(int rank);

    /** The slots of a cell that exist in the world and lie within a radius of the centre. */
    long within(int cell, int radius);
}
