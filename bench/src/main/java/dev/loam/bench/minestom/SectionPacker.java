package dev.loam.bench.minestom;

import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Section;
import dev.loam.protocol.ChunkPos;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.palette.Palette;

/**
 * Hands voxels to Minestom already packed, as its own Anvil loader does. That spares it a call for each voxel, and
 * gives the smallest palettes. One thread's scratch space.
 */
final class SectionPacker {
    private static final int BITS = 4;
    private static final int SIZE = Section.SIZE;

    private final int[] states;

    /** One more than each block's index in the palette, or 0 while it is not in it. */
    private final int[] indexes;

    private final char[] palette = new char[Section.VOLUME];
    private final long[] rows = new long[SIZE * SIZE];
    private int paletteSize;

    SectionPacker(int[] states) {
        this.states = states;
        indexes = new int[states.length];
    }

    /** A block state for each block id: air, then solid blocks with no properties, which cost Minestom least. */
    static int[] states(int blockCount) {
        IntStream plain = Block.values().stream()
                .filter(block -> block.blocksMotion() && block.properties().isEmpty())
                .filter(block -> block.blockEntityType() == null)
                .mapToInt(Block::stateId)
                .sorted();
        int[] states = IntStream.concat(IntStream.of(Block.AIR.stateId()), plain)
                .limit(blockCount)
                .toArray();
        BenchFailure.require(states.length == blockCount, "at most %d kinds of block fit", states.length);
        return states;
    }

    /** Copies the section whose lowest voxel is at {@code first} in a chunk's voxels. */
    void pack(char[] voxels, int first, Palette into) {
        for (int row = 0; row < rows.length; row++) {
            int start = first + ChunkPos.voxelIndex(0, row / SIZE, row % SIZE);
            int previous = start - ChunkPos.SIZE;
            boolean repeats =
                    row % SIZE > 0 && Arrays.equals(voxels, start, start + SIZE, voxels, previous, previous + SIZE);
            rows[row] = repeats ? rows[row - 1] : packRow(voxels, start);
        }
        int[] used = new int[paletteSize];
        for (int i = 0; i < used.length; i++) {
            used[i] = states[palette[i]];
            indexes[palette[i]] = 0;
        }
        paletteSize = 0;
        if (used.length == 1) {
            into.fill(used[0]);
        } else if (used.length <= 1 << BITS) {
            into.load(used, rows);
        } else {
            setEach(voxels, first, into);
        }
    }

    private long packRow(char[] voxels, int start) {
        long packed = 0;
        for (int x = 0; x < SIZE; x++) {
            char block = voxels[start + x];
            if (indexes[block] == 0) {
                palette[paletteSize++] = block;
                indexes[block] = paletteSize;
            }
            packed |= (indexes[block] - 1L) << (BITS * x);
        }
        return packed;
    }

    /** For the rare section with more than 16 kinds of block. */
    private void setEach(char[] voxels, int first, Palette into) {
        for (int i = 0; i < Section.VOLUME; i++) {
            int x = i % SIZE;
            int z = i / SIZE % SIZE;
            int y = i / SIZE / SIZE;
            into.set(x, y, z, states[voxels[first + ChunkPos.voxelIndex(x, y, z)]]);
        }
    }
}
