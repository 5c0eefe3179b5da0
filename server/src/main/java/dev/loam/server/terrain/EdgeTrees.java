package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lets trees grow over a planet's edges. The plots of two faces do not line up there, so each face plants only on its
 * own ground, and a column asks those over the edge for the trees that reach it.
 */
record EdgeTrees(Geometry geometry, List<Landscape> faces, Flora flora) {
    /** As {@link Flora#plant}. */
    int[] plant(ChunkPos column, Relief relief) {
        if (geometry.around(column, 1).size() == 1) {
            return flora.plant(column.x(), column.z(), relief);
        }
        IntStream trees = own(column, relief);
        for (int i = 0; i < 9; i++) {
            ChunkPos beside = column.plus(i % 3 - 1, 0, i / 3 - 1);
            if (!geometry.contains(beside) && geometry.liesFlat(beside)) {
                trees = IntStream.concat(trees, borrowed(beside, (i % 3 - 1) * SIZE, (i / 3 - 1) * SIZE));
            }
        }
        return trees.toArray();
    }

    /** A plant that looks different when it is turned keeps clear of the edge. */
    private IntStream own(ChunkPos column, Relief relief) {
        return IntStream.of(flora.plant(column.x(), column.z(), relief)).filter(tree -> {
            BlockPos foot = column.origin().plus(Flora.x(tree), 0, Flora.z(tree));
            int room = flora.isLopsided(tree) ? Species.REACH : 0;
            return geometry.contains(foot.plus(-room, 0, -room)) && geometry.contains(foot.plus(room, 0, room));
        });
    }

    /** The trees that stand in a column over the edge, which starts at an offset, and reach this one. */
    private IntStream borrowed(ChunkPos beside, int atX, int atZ) {
        Fold fold = geometry.homeward(beside);
        ChunkPos column = fold.apply(beside);
        return own(column, new Relief(faces.get(column.face()), column.x(), column.z()))
                .filter(tree -> isWithin(Flora.x(tree), Flora.z(tree), 0))
                .flatMap(tree -> {
                    int foot = fold.voxelBefore(ChunkPos.voxelIndex(Flora.x(tree), 0, Flora.z(tree)));
                    int x = atX + foot % SIZE;
                    int z = atZ + foot / SIZE;
                    return isWithin(x, z, Species.REACH) ? IntStream.of(Flora.moved(tree, x, z)) : IntStream.empty();
                });
    }

    private static boolean isWithin(int x, int z, int margin) {
        return Math.min(x, z) >= -margin && Math.max(x, z) < SIZE + margin;
    }
}
