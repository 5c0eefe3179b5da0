package dev.loam.protocol;

import static dev.loam.protocol.ChunkPos.VOLUME;

import dev.loam.protocol.v1.Voxels;

/** Covers a chunk with runs, taking the longest on offer at each voxel. One thread's scratch space. */
final class VoxelEncoder {
    private static final int COPY_OFFER = 2;

    private final Repeats repeats = new Repeats();
    private final Zstandard zstd = Zstandard.ofThisThread();

    /** The operation that fills with each block id, or 0 while the block is not in the palette. */
    private final char[] fillOperations = new char[Character.MAX_VALUE + 1];

    private final char[] palette = new char[VOLUME];
    private final char[] operations = new char[VOLUME];
    private final char[] lengths = new char[VOLUME];
    private final byte[] content = new byte[VoxelCodec.MAX_CONTENT_BYTES];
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
        return Voxels.newBuilder().setEncoded(zstd.compress(content, end)).build();
    }

    /** Which kind of run wins is as good as random, so it is chosen by arithmetic and not by branches. */
    private int findRuns(char[] voxels) {
        repeats.scan(voxels);
        paletteSize = 0;
        int runs = 0;
        for (int at = 0; at < VOLUME; runs++) {
            // An offer is where its run would end, then two bits that name its kind and settle ties.
            int fillOffer = repeats.voxel.next(at + 1) << 2;
            int rowOffer = (repeats.row.next(at) << 2) | COPY_OFFER | VoxelCodec.COPY_ROW;
            int layerOffer = (repeats.layer.next(at) << 2) | COPY_OFFER | VoxelCodec.COPY_LAYER;
            int best = Math.max(fillOffer, Math.max(rowOffer, layerOffer));
            int copyMask = -((best & COPY_OFFER) >> 1);
            // A block that can be copied is in the palette already, so asking for it adds nothing.
            operations[runs] = (char) ((best & 1) | (fillOperation(voxels[at]) & ~copyMask));
            lengths[runs] = (char) ((best >> 2) - at - 1);
            at = best >> 2;
        }
        return runs;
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

    /** Lengths take one byte or two unpredictably, so this writes both and then counts the second or not. */
    private int putVarint(int at, int value) {
        if (value >= 1 << 14) {
            content[at++] = (byte) (value | 0x80);
            value >>= 7;
        }
        int more = (0x7F - value) >>> 31;
        content[at] = (byte) (value | (more << 7));
        content[at + 1] = (byte) (value >> 7);
        return at + 1 + more;
    }
}
