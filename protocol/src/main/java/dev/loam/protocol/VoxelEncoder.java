package dev.loam.protocol;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.SIZE;
import static dev.loam.protocol.ChunkPos.VOLUME;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.google.protobuf.ByteString;
import dev.loam.protocol.v1.Voxels;
import java.util.Arrays;

/** Covers a chunk with runs, taking the longest on offer at each voxel. One thread's scratch space. */
final class VoxelEncoder {
    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(1);

    /** The operation that fills with each block id, or 0 while the block is not in the palette. */
    private final char[] fillOperations = new char[Character.MAX_VALUE + 1];

    private final char[] palette = new char[VOLUME];
    private final char[] operations = new char[VOLUME];
    private final char[] lengths = new char[VOLUME];
    private final byte[] content = new byte[VoxelCodec.MAX_CONTENT_BYTES];
    private final byte[] compressed = new byte[(int) Zstd.compressBound(content.length)];
    private int paletteSize;

    Voxels encode(char[] voxels) {
        int runs = findRuns(voxels);
        for (int i = 0; i < paletteSize; i++) {
            fillOperations[palette[i]] = 0;
        }
        if (runs == 1) {
            return VoxelCodec.uniform(voxels[0]);
        }
        int end = putVarint(0, paletteSize);
        end = putVarints(end, palette, paletteSize);
        end = putVarint(end, runs);
        end = putVarints(end, operations, runs);
        end = putVarints(end, lengths, runs);
        int size = zstd.compressByteArray(compressed, 0, compressed.length, content, 0, end);
        return Voxels.newBuilder()
                .setEncoded(ByteString.copyFrom(compressed, 0, size))
                .build();
    }

    private int findRuns(char[] voxels) {
        paletteSize = 0;
        int runs = 0;
        for (int at = 0; at < VOLUME; runs++) {
            int operation = VoxelCodec.COPY_LAYER;
            int length = repeats(voxels, at, AREA, 0);
            int rowLength = repeats(voxels, at, SIZE, length);
            if (rowLength > length) {
                operation = VoxelCodec.COPY_ROW;
                length = rowLength;
            }
            int fillLength = 1 + repeats(voxels, at + 1, 1, Math.max(0, length - 1));
            if (fillLength > length) {
                operation = fillOperation(voxels[at]);
                length = fillLength;
            }
            operations[runs] = (char) operation;
            lengths[runs] = (char) (length - 1);
            at += length;
        }
        return runs;
    }

    /**
     * How many voxels from {@code at} on equal the ones {@code back} places before them. It may answer 0 instead of
     * a count that is no more than {@code toBeat}, and a single comparison settles most such cases.
     */
    private static int repeats(char[] voxels, int at, int back, int toBeat) {
        int deciding = at + toBeat;
        if (at < back || deciding >= VOLUME || voxels[deciding] != voxels[deciding - back]) {
            return 0;
        }
        int count = Arrays.mismatch(voxels, at, VOLUME, voxels, at - back, VOLUME - back);
        return count < 0 ? VOLUME - at : count;
    }

    private int fillOperation(char block) {
        if (fillOperations[block] == 0) {
            fillOperations[block] = (char) (VoxelCodec.FIRST_FILL + paletteSize);
            palette[paletteSize++] = block;
        }
        return fillOperations[block];
    }

    private int putVarints(int at, char[] values, int count) {
        for (int i = 0; i < count; i++) {
            at = putVarint(at, values[i]);
        }
        return at;
    }

    private int putVarint(int at, int value) {
        for (; value >= 0x80; value >>= 7) {
            content[at++] = (byte) (value | 0x80);
        }
        content[at] = (byte) value;
        return at + 1;
    }
}
