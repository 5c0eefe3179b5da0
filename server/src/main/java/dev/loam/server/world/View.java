package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import java.util.function.ObjLongConsumer;

/**
 * The chunks that one player holds: all within the load radius, and those met earlier that are still within the
 * unload radius. Immutable, so any thread may read it.
 *
 * <p>It is a cubic grid of cells around the player. A cell is one page, and the chunks held in it are the bits of one
 * {@code long}, so a step and a teleport are the same few hundred operations.
 */
public final class View {
    /** What lookups answer for a place outside the grid. */
    public static final int NO_CELL = -1;

    private static final int SLOT_BITS = 3 * PagePos.SHIFT;

    private final ChunkPos center;
    private final Radii radii;
    private final HeightRange heights;
    private final int[] order;
    private final PagePos corner;
    private final int side;
    private final long[] held;

    // The centre, in chunks from the grid's corner.
    private final int centerX;
    private final int centerY;
    private final int centerZ;

    /** In chunks. */
    public record Radii(int load, int unload) {}

    private View(ChunkPos center, Radii radii, HeightRange heights, Heading heading) {
        this.center = center;
        this.radii = radii;
        this.heights = heights;
        order = NearestFirst.offsets(radii.unload(), heading);
        corner = center.plus(-radii.unload(), -radii.unload(), -radii.unload()).page();
        side = (2 * radii.unload() + PagePos.SIZE - 1) / PagePos.SIZE + 1;
        held = new long[side * side * side];
        ChunkPos first = corner.chunk(0);
        centerX = (int) (center.x() - first.x());
        centerY = (int) (center.y() - first.y());
        centerZ = (int) (center.z() - first.z());
    }

    /** A view that holds nothing, from which a player's first one is made. */
    public static View empty(HeightRange heights) {
        return new View(new ChunkPos(0, 0, 0), new Radii(0, 0), heights, Heading.NONE);
    }

    public View moveTo(ChunkPos newCenter, Radii newRadii, Heading heading) {
        View next = new View(newCenter, newRadii, heights, heading);
        long[] before = next.realign(this, held);
        for (int cell = 0; cell < before.length; cell++) {
            long wanted = next.within(cell, newRadii.load());
            long lingering = before[cell] & ~wanted;
            next.held[cell] = lingering == 0 ? wanted : wanted | (lingering & next.within(cell, newRadii.unload()));
        }
        return next;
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
        return corner.plus(cell % side, cell / (side * side), cell / side % side);
    }

    public int cellOf(PagePos page) {
        long x = page.x() - corner.x();
        long y = page.y() - corner.y();
        long z = page.z() - corner.z();
        boolean inside = page.face() == corner.face() && (x | y | z) >= 0 && x < side && y < side && z < side;
        return inside ? (int) ((y * side + z) * side + x) : NO_CELL;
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
     * the chunks in the order in which the player needs them.
     */
    public int nextRank(int fromRank, long[] slotsByCell) {
        for (int rank = fromRank; ; rank++) {
            int place = place(rank);
            if (place != NO_CELL && (slotsByCell[place >> SLOT_BITS] & 1L << place) != 0) {
                return rank;
            }
        }
    }

    public int cellAtRank(int rank) {
        return place(rank) >> SLOT_BITS;
    }

    public int slotAtRank(int rank) {
        return place(rank) & (PagePos.SLOTS - 1);
    }

    /** The cell and the slot of a rank, side by side in one int. */
    private int place(int rank) {
        int x = centerX + NearestFirst.dx(order[rank]);
        int y = centerY + NearestFirst.dy(order[rank]);
        int z = centerZ + NearestFirst.dz(order[rank]);
        int last = side * PagePos.SIZE - 1;
        if ((x | y | z | (last - x) | (last - y) | (last - z)) < 0) {
            return NO_CELL;
        }
        int cell = ((y >> PagePos.SHIFT) * side + (z >> PagePos.SHIFT)) * side + (x >> PagePos.SHIFT);
        return cell << SLOT_BITS | PagePos.slot(x, y, z);
    }

    /** The slots of a cell that exist in the world and lie within a radius of the centre. */
    private long within(int cell, int radius) {
        int firstX = cell % side * PagePos.SIZE - centerX;
        int firstY = cell / (side * side) * PagePos.SIZE - centerY;
        int firstZ = cell / side % side * PagePos.SIZE - centerZ;
        if (nearestSquared(firstX) + nearestSquared(firstY) + nearestSquared(firstZ) > radius * radius) {
            return 0;
        }
        long slots = 0;
        for (int y = 0; y < PagePos.SIZE; y++) {
            if (!heights.contains(center.y() + firstY + y)) {
                continue;
            }
            for (int z = 0; z < PagePos.SIZE; z++) {
                int room = radius * radius - square(firstY + y) - square(firstZ + z);
                for (int x = 0; x < PagePos.SIZE; x++) {
                    slots |= (square(firstX + x) <= room ? 1L : 0) << PagePos.slot(x, y, z);
                }
            }
        }
        return slots;
    }

    private static int nearestSquared(int first) {
        return square(Math.max(first, Math.min(0, first + PagePos.SIZE - 1)));
    }

    private static int square(int value) {
        return value * value;
    }
}
