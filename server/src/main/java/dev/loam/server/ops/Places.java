package dev.loam.server.ops;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.v1.PlanetInfo;
import dev.loam.protocol.v1.WorldInfo;
import org.jspecify.annotations.Nullable;

/** Turns a caller's coordinates into addresses within the world, so that no others reach its thread. */
public final class Places {
    private Places() {}

    /** The face that a caller named, or 0. */
    public static int face(WorldInfo world, @Nullable Integer face) {
        if (face != null && (face < 0 || face >= (world.hasPlanet() ? Planet.FACES : 1))) {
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
        requireWithin(world, block, x, z, 0);
        return block;
    }

    public static ColumnPos column(WorldInfo world, @Nullable Integer face, long x, long z) {
        ColumnPos column = new ColumnPos(face(world, face), x, z);
        requireWithin(world, column, x, z, ChunkPos.SHIFT);
        return column;
    }

    private static void requireWithin(WorldInfo world, Object place, long x, long z, int shift) {
        PlanetInfo planet = world.getPlanet();
        long min = (world.hasPlanet() ? planet.getFaceMin() : -world.getBorder()) >> shift;
        long max = (world.hasPlanet() ? planet.getFaceMin() + planet.getFaceSize() - 1 : world.getBorder()) >> shift;
        if (Math.min(x, z) < min || Math.max(x, z) > max) {
            throw outside(place, "x and z go from " + min + " to " + max + (world.hasPlanet() ? " on each face" : ""));
        }
    }

    private static ApiException outside(Object place, String bounds) {
        return ApiException.badRequest(place + " is outside the world: " + bounds);
    }
}
