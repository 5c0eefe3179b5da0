package dev.loam.server.tools;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * Writes a terrain file as one gzip stream, out of pieces that were compressed side by side. Each piece ends on a byte
 * boundary and refers to no other, so they can simply be joined.
 */
final class TerrainWriter {
    private static final byte[] GZIP_HEADER = {0x1f, (byte) 0x8b, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, (byte) 0xff};
    private static final byte[] EMPTY_FINAL_BLOCK = {3, 0};
    private static final int LEVEL = 3;
    private static final int BUFFER_BYTES = 16 << 10;

    record Piece(List<byte[]> records, ByteArrayOutputStream deflated) {}

    private final OutputStream out;
    private final CRC32 crc = new CRC32();
    private long plainBytes;

    TerrainWriter(OutputStream out) throws IOException {
        this.out = out;
        out.write(GZIP_HEADER);
    }

    /** Any thread may call. */
    static Piece compress(List<byte[]> records) throws IOException {
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(LEVEL, true);
        try {
            OutputStream stream = new DeflaterOutputStream(deflated, deflater, BUFFER_BYTES, true);
            for (byte[] record : records) {
                stream.write(record);
            }
            stream.flush();
        } finally {
            deflater.end();
        }
        return new Piece(records, deflated);
    }

    void write(Piece piece) throws IOException {
        for (byte[] record : piece.records()) {
            crc.update(record);
            plainBytes += record.length;
        }
        piece.deflated().writeTo(out);
    }

    void finish() throws IOException {
        out.write(EMPTY_FINAL_BLOCK);
        out.write(ByteBuffer.allocate(2 * Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) crc.getValue())
                .putInt((int) plainBytes)
                .array());
    }
}
