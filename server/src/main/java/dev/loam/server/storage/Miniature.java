package dev.loam.server.storage;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Protocol;

/**
 * One chunk as it looks at each level of far terrain. A voxel is air only if all its blocks are, so thin walls and
 * roofs stay, and a tile never has a hole where a finer level has none. Otherwise it is the commonest of the blocks
 * that are on top in it, which keeps grass on hills and leaves on trees. Immutable.
 */
final class Miniature {
    private static final char AIR = 0;

    /** From level 1 up. Each is indexed as a chunk is, with a shorter side. */
    private final char[][] cubes = new char[Protocol.MAX_LEVEL][];

    Miniature(char[] voxels) {
        for (int i = 0; i < cubes.length; i++) {
            cubes[i] = halve(i == 0 ? voxels : cubes[i - 1], SIZE >> i);
        }
    }

    /** The coordinates are voxels of that level, within the chunk. */
    char voxel(int level, int x, int y, int z) {
        int side = SIZE >> level;
        return cubes[level - 1][(y * side + z) * side + x];
    }

    /** Writes this, as the given chunk, into its place among the voxels of a tile. */
    void paste(ChunkPos chunk, int level, char[] tile) {
        int side = SIZE >> level;
        int mask = (1 << level) - 1;
        int first = side * ChunkPos.voxelIndex((int) chunk.x() & mask, (int) chunk.y() & mask, (int) chunk.z() & mask);
        for (int y = 0; y < side; y++) {
            for (int z = 0; z < side; z++) {
                System.arraycopy(
                        cubes[level - 1], (y * side + z) * side, tile, first + ChunkPos.voxelIndex(0, y, z), side);
            }
        }
    }

    private static char[] halve(char[] cube, int side) {
        int layer = side * side;
        char[] half = new char[cube.length / 8];
        int out = 0;
        for (int y = 0; y < side; y += 2) {
            for (int z = 0; z < side; z += 2) {
                for (int at = (y * side + z) * side, end = at + side; at < end; at += 2) {
                    half[out++] = commonest(
                            top(cube, at, layer),
                            top(cube, at + 1, layer),
                            top(cube, at + side, layer),
                            top(cube, at + side + 1, layer));
                }
            }
        }
        return half;
    }

    private static char top(char[] cube, int lower, int layer) {
        return cube[lower + layer] != AIR ? cube[lower + layer] : cube[lower];
    }

    private static char commonest(char a, char b, char c, char d) {
        if (a != AIR && (a == b || a == c || a == d)) {
            return a;
        }
        if (b != AIR && (b == c || b == d)) {
            return b;
        }
        if (c != AIR && c == d) {
            return c;
        }
        return a != AIR ? a : b != AIR ? b : c != AIR ? c : d;
    }
}
