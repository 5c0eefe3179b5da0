package dev.loam.server.tools;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads a terrain file's records in batches. One thread. */
final class TerrainReader implements AutoCloseable {
    private static final int BATCH_RECORDS = 16;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Path file;
    private final FileChannel channel;
    private final InputStream in;
    private long records;

    TerrainReader(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new ToolException(file + " must be a plain file, because it is checked before it is imported");
        }
        this.file = file;
        channel = FileChannel.open(file);
        try {
            in = new GZIPInputStream(Channels.newInputStream(channel), BUFFER_BYTES);
        } catch (IOException e) {
            channel.close();
            throw new ToolException(file + " is not a terrain file: it does not start as gzip does");
        }
    }

    /** Empty at the end of the file. */
    List<byte[]> nextBatch() throws IOException {
        List<byte[]> batch = new ArrayList<>();
        try {
            for (; batch.size() < BATCH_RECORDS; records++) {
                byte[] record = new byte[TerrainRecord.BYTES];
                int size = in.readNBytes(record, 0, record.length);
                if (size == 0) {
                    break;
                }
                if (size < record.length) {
                    throw new ToolException("%s is truncated, or is not a terrain file: record %d has %d of %d bytes"
                            .formatted(file, records + 1, size, record.length));
                }
                batch.add(record);
            }
        } catch (EOFException e) {
            throw new ToolException(file + " is truncated: its gzip stream breaks off after " + records + " chunks");
        } catch (ZipException e) {
            throw new ToolException(file + " is damaged after " + records + " chunks: " + e.getMessage());
        }
        return batch;
    }

    long compressedBytesRead() throws IOException {
        return channel.position();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
