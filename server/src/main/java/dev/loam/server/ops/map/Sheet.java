package dev.loam.server.ops.map;

import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.server.world.Bounds;
import dev.loam.server.world.World;
import java.util.List;

/** What the map draws on: a flat world, or one face of a planet with its four neighbours folded out beside it. */
record Sheet(Bounds bounds) {
    static Sheet of(World world) {
        return new Sheet(Bounds.of(world.admin().info()));
    }

    Geometry geometry() {
        return bounds.geometry();
    }

    /** Whether any land lies at a column of the sheet. */
    boolean shows(ColumnPos column) {
        return geometry() instanceof Planet planet ? planet.liesFlat(column.chunk(0)) : bounds.contains(column);
    }

    Fold fold(ColumnPos column) {
        return geometry().homeward(column.chunk(0));
    }

    List<ColumnPos> wrap(List<ColumnPos> columns) {
        return columns.stream().map(geometry()::wrap).toList();
    }
}
