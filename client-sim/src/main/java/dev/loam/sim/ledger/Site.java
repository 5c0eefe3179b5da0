package dev.loam.sim.ledger;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.v1.WorldInfo;
import java.util.stream.IntStream;

/**
 * Where builders work: cubic plots on a square spiral around {@code middle}, the centre of plot 0. A bot at a plot's
 * centre reaches all of it. At the default reach a plot lies in 27 chunks.
 */
public record Site(BlockPos middle, int halfSide) {
    /** Wide enough that a delta goes to a few neighbours and not to every builder. */
    private static final int SPACING = 6 * ChunkPos.SIZE;

    static final int MAX_HALF_SIDE = 27;

    public static Site around(BlockPos near, WorldInfo world, int reach) {
        int height = world.getMaxY() - world.getMinY();
        int half = Math.min(Math.min(MAX_HALF_SIDE, height / 2), (int) (reach / Math.sqrt(3)));
        // A plot too small to stick out of a chunk sits on a corner of one, so that batches still cross borders.
        int inset = half > ChunkPos.SIZE / 2 ? ChunkPos.SIZE / 2 : 0;
        BlockPos middle = near.chunk().origin().plus(inset, inset, inset);
        long y = Math.max(world.getMinY() + half, Math.min(world.getMaxY() - half, middle.y()));
        return new Site(new BlockPos(middle.face(), middle.x(), y, middle.z()), half);
    }

    public BlockPos center(int plot) {
        int ring = (int) (Math.sqrt(plot) + 1) / 2;
        if (ring == 0) {
            return middle;
        }
        int step = plot - (2 * ring - 1) * (2 * ring - 1);
        long along = (long) (step % (2 * ring) - ring) * SPACING;
        long out = (long) ring * SPACING;
        return switch (step / (2 * ring)) {
            case 0 -> middle.plus(along, 0, -out);
            case 1 -> middle.plus(out, 0, along);
            case 2 -> middle.plus(-along, 0, out);
            default -> middle.plus(-out, 0, -along);
        };
    }

    /**
     * On a planet the site is laid over its face and the four beside it, in that face's coordinates, so that no two
     * plots share a block. Throws {@link IllegalArgumentException} once the spiral has left them all behind.
     */
    public boolean hasLand(int plot, Geometry geometry) {
        BlockPos center = center(plot);
        if (geometry instanceof Planet planet && Math.sqrt(plot) * SPACING > 5.0 * (double) planet.faceSize()) {
            throw new IllegalArgumentException("the planet has no room for more building plots");
        }
        return IntStream.range(0, 4)
                .mapToObj(corner ->
                        center.plus(corner % 2 == 0 ? -halfSide : halfSide, 0, corner < 2 ? -halfSide : halfSide))
                .allMatch(block -> geometry.liesFlat(block.chunk()));
    }

    /** The centre of the plot that holds a block. */
    BlockPos centerOf(BlockPos block) {
        return middle.plus(nearestPlot(block.x() - middle.x()), 0, nearestPlot(block.z() - middle.z()));
    }

    public int cellsPerPlot() {
        return side() * side() * side();
    }

    /** Cells run along x in rows. Rows come in a scattered order, which soon visits every chunk of the plot. */
    public BlockPos cell(BlockPos center, int number) {
        int side = side();
        // One more than a multiple of the side has no factor in common with the number of rows, so none repeats.
        int stride = side * (side * 3 / 8) + 1;
        int row = number / side * stride % (side * side);
        return center.plus(number % side - halfSide, row / side - halfSide, row % side - halfSide);
    }

    private int side() {
        return 2 * halfSide + 1;
    }

    private static long nearestPlot(long offset) {
        return Math.floorDiv(offset + SPACING / 2, SPACING) * SPACING;
    }
}
