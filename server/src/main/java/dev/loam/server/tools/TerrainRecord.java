package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One chunk in a terrain file: its x, y and z as int32, then its block ids as uint16, all little-endian. */
final class TerrainRecord {
    private static final int HEADER_BYTES = 3 * Integer.BYTES;

    static final int BYTES = HEADER_BYTES + ChunkPos.VOLUME * Character.BYTES;

    private TerrainRecord() {}

    /** Fills in the voxels, and returns whose they are. */
    static ChunkPos parse(byte[] record, char[] voxels) {
        ByteBuffer in = ByteBuffer.wrap(record).order(ByteOrder.LITTLE_ENDIAN);
        ChunkPos chunk = new ChunkPos(in.getInt(), in.getInt(), in.getInt());
        in.asCharBuffer().get(voxels);
        return chunk;
    }

    static byte[] format(ChunkPos chunk, char[] voxels) {
        byte[] record = new byte[BYTES];
        ByteBuffer.wrap(record)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(Math.toIntExact(chunk.x()))
                .putInt(Math.toIntExact(chunk.y()))
                .putInt(Math.toIntExact(chunk.z()))
                .asCharBuffer()
                .put(voxels);
        return record;
    }
}
