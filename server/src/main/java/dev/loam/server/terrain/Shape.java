package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.ChunkPos;
import java.util.Arrays;
import java.util.stream.IntStream;

/** An immutable set of blocks, kept as spans along x so that drawing costs by the span and not by the volume. */
final class Shape {
    /** Says which blocks belong, by their offset from the shape's anchor. */
    interface Solid {
        boolean contains(int x, int y, int z);
    }

    /** Four numbers a span: y, z, the first x, and the x after the last. */
    private final int[] spans;

    /** Takes the blocks of {@code solid} that are within {@code reach} on x and z, and from {@code lowY} to {@code highY}. */
    Shape(int reach, int lowY, int highY, Solid solid) {
        IntStream.Builder found = IntStream.builder();
        for (int y = lowY; y <= highY; y++) {
            for (int z = -reach; z <= reach; z++) {
                for (int x = -reach; x <= reach; x++) {
                    int first = x;
                    while (x <= reach && solid.contains(x, y, z)) {
                        x++;
                    }
                    if (x > first) {
                        found.add(y).add(z).add(first).add(x);
                    }
                }
            }
        }
        spans = found.build().toArray();
    }

    /** Draws the part that is inside a chunk. The anchor is relative to the chunk's origin, and may be outside it. */
    void draw(char[] voxels, int anchorX, int anchorY, int anchorZ, char block) {
        for (int i = 0; i < spans.length; i += 4) {
            int y = anchorY + spans[i];
            int z = anchorZ + spans[i + 1];
            int from = Math.max(anchorX + spans[i + 2], 0);
            int to = Math.min(anchorX + spans[i + 3], SIZE);
            if (((y | z) & -SIZE) == 0 && from < to) {
                int row = ChunkPos.voxelIndex(0, y, z);
                Arrays.fill(voxels, row + from, row + to, block);
            }
        }
    }
}
