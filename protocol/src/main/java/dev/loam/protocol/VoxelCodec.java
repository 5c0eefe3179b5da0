package dev.loam.protocol;

import dev.loam.protocol.v1.Voxels;

/**
 * Turns a chunk's block ids into the bytes that memory, disk and sockets all carry, and back. {@code space.proto}
 * gives the format. Block ids are unsigned 16-bit numbers, hence {@code char}. Any thread may call.
 */
public final class VoxelCodec {
    static final int COPY_ROW = 0;
    static final int COPY_LAYER = 1;
    static final int FIRST_FILL = 2;

    /** A palette entry, an operation and a length for each voxel, and two counts, at three bytes each. */
    static final int MAX_CONTENT_BYTES = 3 * (3 * ChunkPos.VOLUME + 2);

    private static final ThreadLocal<VoxelEncoder> ENCODER = ThreadLocal.withInitial(VoxelEncoder::new);
    private static final ThreadLocal<VoxelDecoder> DECODER = ThreadLocal.withInitial(VoxelDecoder::new);

    private VoxelCodec() {}

    public static Voxels uniform(int block) {
        return Voxels.newBuilder().setUniform(block).build();
    }

    public static Voxels encode(char[] voxels) {
        return ENCODER.get().encode(voxels);
    }

    public static char[] decode(Voxels encoded) {
        char[] voxels = new char[ChunkPos.VOLUME];
        decode(encoded, voxels);
        return voxels;
    }

    /**
     * Overwrites all of {@code voxels}, or throws {@link ProtocolException} if the bytes are not a chunk. Returns the
     * highest block id that the bytes name.
     */
    public static int decode(Voxels encoded, char[] voxels) {
        return DECODER.get().decode(encoded, voxels);
    }
}
