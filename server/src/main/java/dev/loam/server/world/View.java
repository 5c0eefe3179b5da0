package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.PagePos;
import java.util.function.ObjLongConsumer;

/**
 * The chunks that one player holds: all within the load radius, and those met earlier that are still within the
 * unload radius. Immutable, so any thread may read it.
 *
 * <p>It is a {@link Grid} of cells around the player. A cell is one page, and the chunks held in it are the bits of one
 * {@code long}, so a step and a teleport are the same few hundred operations.
 */
public final class View {
    /** What lookups answer for a place outside the grid. */
    public static final int NO_CELL = -1;

    private final ChunkPos center;
    private final Radii radii;
    private final HeightRange heights;
    private final Geometry geometry;
    private final Grid grid;
    private final long[] held;

    /** In chunks. */
    public record Radii(int load, int unload) {}

    private View(ChunkPos center, Radii radii, HeightRange heights, Geometry geometry, Heading heading) {
        this.center = center;
        this.radii = radii;
        this.heights = heights;
        this.geometry = geometry;
        grid = Grid.around(center, radii.unload(), heading, heights, geometry);
        held = new long[grid.cells()];
    }

    /** A view that holds nothing, from which a player's first one is made. */
    public static View empty(HeightRange heights, Geometry geometry) {
        return new View(new ChunkPos(0, 0, 0), new Radii(0, 0), heights, geometry, Heading.NONE);
    }

    /** One of a flat world. */
    public static View empty(HeightRange heights) {
        return empty(heights, Geometry.plane());
    }

    /** The same view, holding only these slots. */
    private View(View whole, long[] held) {
        center = whole.center;
        radii = whole.radii;
        heights = whole.heights;
        geometry = whole.geometry;
        grid = whole.grid;
        this.held = held;
    }

    /** A view that holds nothing, of the tiles one level up. */
    View emptyAbove() {
        return empty(new HeightRange(heights.minChunkY() >> 1, heights.maxChunkY() >> 1), geometry);
    }

    /** What is left of a view of tiles without each whose children are all in a view of the level below. */
    View outside(View finer) {
        long[] left = held.clone();
        for (int cell = 0; cell < finer.held.length; cell++) {
            if (finer.held[cell] != 0) {
                PagePos page = finer.pageAt(cell);
                long lacking = finer.heights.slotsOf(page) & ~finer.held[cell];
                int above = cellOf(page.parent(0).page());
                for (int octant = 0; octant < PagePos.OCTANTS && above != NO_CELL; octant++) {
                    if ((lacking & PagePos.octant(octant)) == 0) {
                        left[above] &= ~(1L << page.parent(octant).slot());
                    }
                }
            }
        }
        return new View(this, left);
    }

    public View moveTo(ChunkPos newCenter, Radii newRadii, Heading heading) {
        View next = new View(newCenter, newRadii, heights, geometry, heading);
        long[] before = next.realign(this, held);
        for (int cell = 0; cell < before.length; cell++) {
            long wanted = next.grid.within(cell, newRadii.load());
            long lingering = before[cell] & ~wanted;
            next.held[cell] =
                    lingering == 0 ? wanted : wanted | (lingering & next.grid.within(cell, newRadii.unload()));
        }
        return next;
    }

    public Geometry geometry() {
        return geometry;
    }

    public ChunkPos center() {
        return center;
    }

    public Radii radii() {
        return radii;
    }

    public int cells() {
        return held.length;
    }

    /** The slots held in a cell, which may be {@link #NO_CELL}. */
    public long held(int cell) {
        return cell == NO_CELL ? 0 : held[cell];
    }

    public boolean holds(ChunkPos chunk) {
        return (held(cellOf(chunk.page())) & 1L << chunk.slot()) != 0;
    }

    public PagePos pageAt(int cell) {
        return grid.pageAt(cell);
    }

    public int cellOf(PagePos page) {
        return grid.cellOf(page);
    }

    /** Visits, page by page, the slots that this view holds and the other does not. */
    public void forEachNotIn(View other, ObjLongConsumer<PagePos> action) {
        for (int cell = 0; cell < held.length; cell++) {
            if (held[cell] != 0) {
                PagePos page = pageAt(cell);
                long slots = held[cell] & ~other.held(other.cellOf(page));
                if (slots != 0) {
                    action.accept(page, slots);
                }
            }
        }
    }

    /** Moves sets of slots from another view's cells to this one's. Pages outside this grid are left out. */
    public long[] realign(View other, long[] slotsByOtherCell) {
        long[] slots = new long[held.length];
        for (int otherCell = 0; otherCell < slotsByOtherCell.length; otherCell++) {
            int cell = slotsByOtherCell[otherCell] == 0 ? NO_CELL : cellOf(other.pageAt(otherCell));
            if (cell != NO_CELL) {
                slots[cell] = slotsByOtherCell[otherCell];
            }
        }
        return slots;
    }

    /**
     * The first rank from {@code fromRank} on whose chunk is in {@code slotsByCell}; there must be one. Ranks count
     * the chunks in the order in which the player needs them. Near a planet's edge a chunk may have several.
     */
    public int nextRank(int fromRank, long[] slotsByCell) {
        for (int rank = fromRank; ; rank++) {
            int place = grid.place(rank);
            if (place != NO_CELL && (slotsByCell[place >> Grid.SLOT_BITS] & 1L << place) != 0) {
                return rank;
            }
        }
    }

    public int cellAtRank(int rank) {
        return grid.place(rank) >> Grid.SLOT_BITS;
    }

    public int slotAtRank(int rank) {
        return grid.place(rank) & (PagePos.SLOTS - 1);
    }
}
