package dev.loam.server.terrain;

import dev.loam.protocol.ChunkPos;

/** All that the chunks of one column share, in about 500 bytes. Immutable. */
final class Column {
    final Relief relief;
    final int[] trees;

    /** Everything below this y is rock, with what lies in rock. */
    final int rockBelow;

    /** There is no ground at or above this y. */
    final int groundBelow;

    /** There is only water or air at and above this y. */
    final int openFrom;

    Column(ChunkPos at, Landscape landscape, EdgeTrees planter) {
        relief = new Relief(landscape, at.x(), at.z());
        trees = planter.plant(at, relief);
        rockBelow = relief.lowest() - Biome.MAX_COVER_DEPTH;
        groundBelow = relief.highest();
        int top = groundBelow;
        for (int tree : trees) {
            top = Math.max(top, planter.flora().top(tree));
        }
        openFrom = top;
    }
}
