package dev.loam.server.ops;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.v1.WorldInfo;

/** Turns a caller's coordinates into addresses within the world, so that no others reach its thread. */
public final class Places {
    private Places() {}

    static BlockPos block(WorldInfo world, long x, long y, long z) {
        BlockPos block = new BlockPos(x, y, z);
        if (y < world.getMinY() || y > world.getMaxY()) {
            throw outside(block, "y goes from " + world.getMinY() + " to " + world.getMaxY());
        }
        requireWithin(block, x, z, -world.getBorder(), world.getBorder());
        return block;
    }

    public static ColumnPos column(WorldInfo world, long x, long z) {
        ColumnPos column = new ColumnPos(x, z);
        requireWithin(column, x, z, -world.getBorder() >> ChunkPos.SHIFT, world.getBorder() >> ChunkPos.SHIFT);
        return column;
    }

    private static void requireWithin(Object place, long x, long z, long min, long max) {
        if (Math.min(x, z) < min || Math.max(x, z) > max) {
            throw outside(place, "x and z go from " + min + " to " + max);
        }
    }

    private static ApiException outside(Object place, String bounds) {
        return ApiException.badRequest(place + " is outside the world: " + bounds);
    }
}
