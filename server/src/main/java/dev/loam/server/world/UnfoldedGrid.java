package dev.loam.server.world;

import static dev.loam.server.world.View.NO_CELL;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.PagePos;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The grid round a centre that is near an edge of a planet. Each way of unfolding another face puts the centre
 * somewhere off that face, and gives a cube round it there. The cells are those cubes' pages that really exist.
 */
final class UnfoldedGrid implements Grid {
    private final int[] order;
    private final List<Sheet> sheets = new ArrayList<>();
    private final List<PagePos> pages = new ArrayList<>();
    private final Object2IntOpenHashMap<PagePos> cellsByPage = new Object2IntOpenHashMap<>();

    /** For each cell. A page of far tiles may overhang its face. */
    private final LongArrayList slotsOnFace = new LongArrayList();

    /** @param cells this grid's cell for each of the cube's */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never leaves this class.
    private record Sheet(Fold fold, CubeGrid cube, int[] cells) {}

    UnfoldedGrid(ChunkPos center, int radius, HeightRange heights, int[] order, Geometry geometry, List<Fold> folds) {
        this.order = order;
        cellsByPage.defaultReturnValue(NO_CELL);
        for (Fold fold : folds) {
            CubeGrid cube = new CubeGrid(fold.apply(center), radius, heights, order);
            int[] cells = new int[cube.cells()];
            Arrays.setAll(cells, cell -> cube.reaches(cell, radius) ? add(cube.pageAt(cell), geometry) : NO_CELL);
            sheets.add(new Sheet(fold, cube, cells));
        }
    }

    @Override
    public int cells() {
        return pages.size();
    }

    @Override
    public PagePos pageAt(int cell) {
        return pages.get(cell);
    }

    @Override
    public int cellOf(PagePos page) {
        return cellsByPage.getInt(page);
    }

    /** Each offset from the centre has a rank on every sheet, turned as that sheet is. */
    @Override
    public int place(int rank) {
        Sheet sheet = sheets.get(rank % sheets.size());
        int offset = order[rank / sheets.size()];
        int dx = NearestFirst.dx(offset);
        int dz = NearestFirst.dz(offset);
        int place = sheet.cube.place(
                (int) sheet.fold.turnX(dx, dz), NearestFirst.dy(offset), (int) sheet.fold.turnZ(dx, dz));
        int cell = place == NO_CELL ? NO_CELL : sheet.cells[place >> SLOT_BITS];
        return cell == NO_CELL ? NO_CELL : cell << SLOT_BITS | (place & (PagePos.SLOTS - 1));
    }

    @Override
    public long within(int cell, int radius) {
        long slots = 0;
        for (Sheet sheet : sheets) {
            int inCube = sheet.cube.cellOf(pages.get(cell));
            slots |= inCube == NO_CELL ? 0 : sheet.cube.within(inCube, radius);
        }
        return slots & slotsOnFace.getLong(cell);
    }

    private int add(PagePos page, Geometry geometry) {
        int cell = cellOf(page);
        long slots = cell == NO_CELL ? slotsOnFace(page, geometry) : 0;
        if (slots != 0) {
            cell = pages.size();
            pages.add(page);
            slotsOnFace.add(slots);
            cellsByPage.put(page, cell);
        }
        return cell;
    }

    private static long slotsOnFace(PagePos page, Geometry geometry) {
        int layer = PagePos.SIZE * PagePos.SIZE;
        long slots = 0;
        for (int slot = 0; slot < layer; slot++) {
            slots |= geometry.contains(page.chunk(slot)) ? 1L << slot : 0;
        }
        return slots | slots << layer | slots << (2 * layer) | slots << (3 * layer);
    }
}
