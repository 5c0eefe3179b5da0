package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;

/** One of the squares in which a {@link Crowd} keeps its members. */
record RegionPos(int face, long x, long z) {
    /** 512 blocks, which is the most that players can see each other at, so that the next region is far enough. */
    private static final int SHIFT = 9;

    /** Crowds gather at the origin, so it is the middle of one region and not the corner of four. */
    static RegionPos of(BlockPos block) {
        int half = 1 << (SHIFT - 1);
        return new RegionPos(block.face(), (block.x() + half) >> SHIFT, (block.z() + half) >> SHIFT);
    }

    /** A planet's edges go through these, so a fold takes one region's middle to another's. */
    ChunkPos middle() {
        return new BlockPos(face, x << SHIFT, 0, z << SHIFT).chunk();
    }
}
