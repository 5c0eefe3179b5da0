package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.v1.WorldInfo;

/** Where a world has land, seen from above: on each face, the blocks with x and z from min to max. */
public record Bounds(Geometry geometry, long min, long max) {
    public static Bounds of(WorldInfo world) {
        return of(Geometry.of(world), world.getBorder());
    }

    /** A planet has edges in place of a border. */
    public static Bounds of(Geometry geometry, long border) {
        return geometry instanceof Planet planet
                ? new Bounds(planet, planet.faceMin(), planet.faceMax())
                : new Bounds(geometry, -border, border);
    }

    public int faces() {
        return geometry instanceof Planet ? Planet.FACES : 1;
    }

    public long minColumn() {
        return min >> ChunkPos.SHIFT;
    }

    public long maxColumn() {
        return max >> ChunkPos.SHIFT;
    }

    /** At any height. */
    public boolean contains(BlockPos at) {
        return hasFace(at.face()) && Math.min(at.x(), at.z()) >= min && Math.max(at.x(), at.z()) <= max;
    }

    /** Whether any of its blocks is within. */
    public boolean contains(ColumnPos column) {
        return hasFace(column.face())
                && Math.min(column.x(), column.z()) >= minColumn()
                && Math.max(column.x(), column.z()) <= maxColumn();
    }

    public boolean hasFace(int face) {
        return face >= 0 && face < faces();
    }
}
