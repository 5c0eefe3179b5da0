package dev.loam.server.ops;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.world.Bounds;
import org.jspecify.annotations.Nullable;

/** Turns a caller's coordinates into addresses within the world, so that no others reach its thread. */
public final class Places {
    private Places() {}

    /** The face that a caller named, or 0. */
    public static int face(WorldInfo world, @Nullable Integer face) {
        if (face != null && !Bounds.of(world).hasFace(face)) {
            throw ApiException.badRequest("there is no face " + face + ": "
                    + (world.hasPlanet() ? "a planet has 0 to 5" : "world " + world.getName() + " is flat"));
        }
        return face == null ? 0 : face;
    }

    /** A face as an answer has it: left out in a flat world. */
    static @Nullable Integer shown(WorldInfo world, int face) {
        return world.hasPlanet() ? face : null;
    }

    static BlockPos block(WorldInfo world, @Nullable Integer face, long x, long y, long z) {
        BlockPos block = new BlockPos(face(world, face), x, y, z);
        if (y < world.getMinY() || y > world.getMaxY()) {
            throw outside(block, "y goes from " + world.getMinY() + " to " + world.getMaxY());
        }
        Bounds bounds = Bounds.of(world);
        if (!bounds.contains(block)) {
            throw outside(block, across(world, bounds.min(), bounds.max()));
        }
        return block;
    }

    public static ColumnPos column(WorldInfo world, @Nullable Integer face, long x, long z) {
        ColumnPos column = new ColumnPos(face(world, face), x, z);
        Bounds bounds = Bounds.of(world);
        if (!bounds.contains(column)) {
            throw outside(column, across(world, bounds.minColumn(), bounds.maxColumn()));
        }
        return column;
    }

    private static String across(WorldInfo world, long min, long max) {
        return "x and z go from " + min + " to " + max + (world.hasPlanet() ? " on each face" : "");
    }

    private static ApiException outside(Object place, String bounds) {
        return ApiException.badRequest(place + " is outside the world: " + bounds);
    }
}
