package dev.loam.server.world;

import static dev.loam.server.world.View.NO_CELL;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;

/** A cube of pages round a centre, all on the centre's face. */
final class CubeGrid implements Grid {
    private final HeightRange heights;
    private final int[] order;
    private final PagePos corner;
    private final int side;

    // The centre, in chunks from the corner.
    private final int centerX;
    private final int centerY;
    private final int centerZ;

    CubeGrid(ChunkPos center, int radius, HeightRange heights, int[] order) {
        this.heights = heights;
        this.order = order;
        corner = center.plus(-radius, -radius, -radius).page();
        side = (2 * radius + PagePos.SIZE - 1) / PagePos.SIZE + 1;
        ChunkPos first = corner.chunk(0);
        centerX = (int) (center.x() - first.x());
        centerY = (int) (center.y() - first.y());
        centerZ = (int) (center.z() - first.z());
    }

    @Override
    public int cells() {
        return side * side * side;
    }

    @Override
    public PagePos pageAt(int cell) {
        return corner.plus(cell % side, cell / (side * side), cell / side % side);
    }

    @Override
    public int cellOf(PagePos page) {
        long x = page.x() - corner.x();
        long y = page.y() - corner.y();
        long z = page.z() - corner.z();
        boolean inside = page.face() == corner.face() && (x | y | z) >= 0 && x < side && y < side && z < side;
        return inside ? (int) ((y * side + z) * side + x) : NO_CELL;
    }

    @Override
    public int place(int rank) {
        return place(NearestFirst.dx(order[rank]), NearestFirst.dy(order[rank]), NearestFirst.dz(order[rank]));
    }

    /** The place of the chunk at an offset from the centre. */
    int place(int dx, int dy, int dz) {
        int x = centerX + dx;
        int y = centerY + dy;
        int z = centerZ + dz;
        int last = side * PagePos.SIZE - 1;
        if ((x | y | z | (last - x) | (last - y) | (last - z)) < 0) {
            return NO_CELL;
        }
        int cell = ((y >> PagePos.SHIFT) * side + (z >> PagePos.SHIFT)) * side + (x >> PagePos.SHIFT);
        return cell << SLOT_BITS | PagePos.slot(x, y, z);
    }

    /** Whether any of a cell is within a radius of the centre. */
    boolean reaches(int cell, int radius) {
        return reaches(firstX(cell), firstY(cell), firstZ(cell), radius);
    }

    private static boolean reaches(int firstX, int firstY, int firstZ, int radius) {
        return nearestSquared(firstX) + nearestSquared(firstY) + nearestSquared(firstZ) <= radius * radius;
    }

    @Override
    public long within(int cell, int radius) {
        int firstX = firstX(cell);
        int firstY = firstY(cell);
        int firstZ = firstZ(cell);
        if (!reaches(firstX, firstY, firstZ, radius)) {
            return 0;
        }
        long bottom = (corner.y() << PagePos.SHIFT) + centerY + firstY;
        long slots = 0;
        for (int y = 0; y < PagePos.SIZE; y++) {
            if (!heights.contains(bottom + y)) {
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

    /** The offset from the centre of a cell's first chunk. */
    private int firstX(int cell) {
        return cell % side * PagePos.SIZE - centerX;
    }

    private int firstY(int cell) {
        return cell / (side * side) * PagePos.SIZE - centerY;
    }

    private int firstZ(int cell) {
        return cell / side % side * PagePos.SIZE - centerZ;
    }

    private static int nearestSquared(int first) {
        return square(Math.max(first, Math.min(0, first + PagePos.SIZE - 1)));
    }

    private static int square(int value) {
        return value * value;
    }
}
