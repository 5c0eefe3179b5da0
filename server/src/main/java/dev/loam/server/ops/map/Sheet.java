package dev.loam.server.ops.map;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.server.world.World;
import java.util.List;

/** What the map draws on: a flat world, or one face of a planet with its four neighbours folded out beside it. */
record Sheet(Geometry geometry, long border) {
    static Sheet of(World world) {
        return new Sheet(world.admin().geometry(), world.admin().info().getBorder());
    }

    /** Whether any land lies at a column of the sheet. */
    boolean shows(ColumnPos column) {
        if (geometry instanceof Planet) {
            return geometry.liesFlat(column.chunk(0));
        }
        return Math.min(column.x(), column.z()) >= -border >> ChunkPos.SHIFT
                && Math.max(column.x(), column.z()) <= border >> ChunkPos.SHIFT;
    }

    Fold fold(ColumnPos column) {
        return geometry.homeward(column.chunk(0));
    }

    List<ColumnPos> wrap(List<ColumnPos> columns) {
        return columns.stream().map(geometry::wrap).toList();
    }
}
