package dev.loam.protocol;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.SIZE;
import static dev.loam.protocol.ChunkPos.VOLUME;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/**
 * Says how far a chunk goes on repeating its previous voxel, row or layer. Comparing run by run would mispredict
 * several branches a run, so this compares the whole chunk at once into bit sets and then answers without a branch.
 * One thread's scratch space.
 */
final class Repeats {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** A quad is the four voxels that fit a long. */
    private static final int QUADS = VOLUME / 4;

    private static final int WORDS = VOLUME / Long.SIZE;
    private static final int LAYER_BYTES = AREA * Character.BYTES;
    private static final long LOW_BITS = 0x7FFF_7FFF_7FFF_7FFFL;

    final Breaks voxel = new Breaks(1);
    final Breaks row = new Breaks(SIZE);
    final Breaks layer = new Breaks(AREA);

    /** The chunk, after a layer of padding that gives its first voxels something to be compared with. */
    private final byte[] bytes = new byte[LAYER_BYTES + VOLUME * Character.BYTES];

    private final CharBuffer chars =
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer();

    /** For each quad, three nibbles: which of its voxels differ from the previous voxel, row and layer. */
    private final long[] quads = new long[QUADS];

    void scan(char[] voxels) {
        chars.put(AREA, voxels, 0, VOLUME);
        compareQuads();
        for (int word = 0; word < WORDS; word++) {
            gatherWord(word);
        }
        voxel.index();
        row.index();
        layer.index();
    }

    /** JDK 25 vectorises this loop, which saves a third of the encoding time. Measure after any change to it. */
    private void compareQuads() {
        for (int i = 0; i < QUADS; i++) {
            int at = LAYER_BYTES + i * Long.BYTES;
            long quad = quadAt(at);
            long flags = (nonZero(quad ^ quadAt(at - Character.BYTES)) >>> 15)
                    | (nonZero(quad ^ quadAt(at - SIZE * Character.BYTES)) >>> 11)
                    | (nonZero(quad ^ quadAt(at - LAYER_BYTES)) >>> 7);
            flags |= flags >>> 15;
            quads[i] = (flags | (flags >>> 30)) & 0xFFF;
        }
    }

    private long quadAt(int at) {
        return (long) LONGS.get(bytes, at);
    }

    /** Sets the top bit of each 16-bit lane that is not zero, and no other bit. */
    private static long nonZero(long lanes) {
        return (((lanes & LOW_BITS) + LOW_BITS) | lanes) & ~LOW_BITS;
    }

    private void gatherWord(int word) {
        long voxelBits = 0;
        long rowBits = 0;
        long layerBits = 0;
        for (int part = 0; part < 4; part++) {
            int at = word * 16 + part * 4;
            long lanes = (quads[at] | (quads[at + 1] << 16)) | ((quads[at + 2] | (quads[at + 3] << 16)) << 32);
            voxelBits |= lowNibbles(lanes) << (16 * part);
            rowBits |= lowNibbles(lanes >>> 4) << (16 * part);
            layerBits |= lowNibbles(lanes >>> 8) << (16 * part);
        }
        voxel.bits[word] = voxelBits;
        row.bits[word] = rowBits;
        layer.bits[word] = layerBits;
    }

    /** Packs together the lowest nibbles of four 16-bit lanes. */
    private static long lowNibbles(long lanes) {
        return ((lanes & 0x000F_000F_000F_000FL) * 0x0001_0010_0100_1000L) >>> 48;
    }

    /** The voxels that differ from the one a fixed distance before them, or have none there. */
    static final class Breaks {
        private final int distance;

        /** The spare word at the end lets {@link #next} start from the chunk's end. */
        private final long[] bits = new long[WORDS + 1];

        private final int[] nextAfterWord = new int[WORDS + 1];

        private Breaks(int distance) {
            this.distance = distance;
        }

        /** The first break at or after a voxel, or the chunk's volume if there is none. */
        int next(int from) {
            int word = from >> 6;
            return Math.min(firstSet(bits[word] >>> from, from), nextAfterWord[word]);
        }

        private void index() {
            for (int at = 0; at < distance; at += Long.SIZE) {
                bits[at >> 6] |= -1L >>> Math.max(0, Long.SIZE - distance);
            }
            int next = VOLUME;
            for (int word = WORDS; word >= 0; word--) {
                nextAfterWord[word] = next;
                next = Math.min(next, firstSet(bits[word], word << 6));
            }
        }

        /** The voxel of the lowest set bit, or one beyond the chunk if no bit is set. */
        private static int firstSet(long word, int voxelOfBitZero) {
            int zeros = Long.numberOfTrailingZeros(word);
            return voxelOfBitZero + zeros + (zeros >> 6) * VOLUME;
        }
    }
}
