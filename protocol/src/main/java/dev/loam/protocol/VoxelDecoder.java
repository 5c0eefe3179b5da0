package dev.loam.protocol;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.SIZE;
import static dev.loam.protocol.ChunkPos.VOLUME;

import com.github.luben.zstd.ZstdException;
import com.google.protobuf.CodedInputStream;
import dev.loam.protocol.v1.Voxels;
import java.io.IOException;
import java.util.Arrays;

/** Expands a chunk, trusting nothing in its bytes. One thread's scratch space. */
final class VoxelDecoder {
    private final Zstandard zstd = Zstandard.ofThisThread();

    private final byte[] content = new byte[VoxelCodec.MAX_CONTENT_BYTES];

    private final char[] palette = new char[VOLUME];
    private final char[] operations = new char[VOLUME];

    int decode(Voxels encoded, char[] voxels) {
        if (encoded.hasUniform()) {
            Arrays.fill(voxels, (char) atMost(encoded.getUniform(), Character.MAX_VALUE, "a block id"));
            return encoded.getUniform();
        }
        try {
            int size = zstd.decompress(encoded.getEncoded(), content);
            return expand(CodedInputStream.newInstance(content, 0, size), voxels);
        } catch (ZstdException | IOException e) {
            throw new ProtocolException("a chunk's voxels are malformed: " + e.getMessage(), e);
        }
    }

    private int expand(CodedInputStream in, char[] voxels) throws IOException {
        int paletteSize = atMost(in.readRawVarint32(), VOLUME, "the palette's size");
        int highest = 0;
        for (int i = 0; i < paletteSize; i++) {
            palette[i] = (char) atMost(in.readRawVarint32(), Character.MAX_VALUE, "a block id");
            highest = Math.max(highest, palette[i]);
        }
        int runs = atMost(in.readRawVarint32(), VOLUME, "the number of runs");
        for (int i = 0; i < runs; i++) {
            operations[i] =
                    (char) atMost(in.readRawVarint32(), VoxelCodec.FIRST_FILL + paletteSize - 1, "an operation");
        }
        int at = 0;
        for (int i = 0; i < runs; i++) {
            int end = at + 1 + atMost(in.readRawVarint32(), VOLUME - at - 1, "a run's length");
            switch (operations[i]) {
                case VoxelCodec.COPY_ROW -> copy(voxels, at, end, SIZE);
                case VoxelCodec.COPY_LAYER -> copy(voxels, at, end, AREA);
                default -> Arrays.fill(voxels, at, end, palette[operations[i] - VoxelCodec.FIRST_FILL]);
            }
            at = end;
        }
        if (at != VOLUME || !in.isAtEnd()) {
            throw new ProtocolException("a chunk's runs do not cover it exactly");
        }
        return highest;
    }

    /** Copies a stride at a time, because a long run reads what it has just written. */
    private static void copy(char[] voxels, int start, int end, int back) {
        if (start < back) {
            throw new ProtocolException("a run copies from before its chunk");
        }
        for (int at = start; at < end; at += back) {
            System.arraycopy(voxels, at - back, voxels, at, Math.min(back, end - at));
        }
    }

    private static int atMost(int value, int max, String what) {
        if (value < 0 || value > max) {
            throw new ProtocolException(what + " in a chunk is out of range");
        }
        return value;
    }
}
