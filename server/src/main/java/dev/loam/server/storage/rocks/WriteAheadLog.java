package dev.loam.server.storage.rocks;

import dev.loam.server.storage.CorruptionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a torn write from damage before RocksDB replays its log, which none of its recovery modes does: each either
 * refuses some torn tails or drops what follows some damage. Every write is synced before the next begins, so a bad
 * fragment is a torn write only if no later write starts after it.
 */
final class WriteAheadLog {
    private static final Logger LOG = LoggerFactory.getLogger(WriteAheadLog.class);

    // A log is blocks of fragments. A fragment is a masked CRC-32C of its type and data, a length, a type, and data.
    private static final int BLOCK_BYTES = 32 << 10;
    private static final int HEADER_BYTES = 7;
    private static final int LENGTH_OFFSET = 4;
    private static final int TYPE_OFFSET = 6;
    private static final int WHOLE_WRITE = 1;
    private static final int START_OF_WRITE = 2;

    private WriteAheadLog() {}

    /** Cuts off a torn last write, and throws if the log is missing or is damaged anywhere else. */
    static void prepare(Path directory) throws IOException, CorruptionException {
        List<Path> logs;
        try (Stream<Path> files = Files.list(directory)) {
            logs = files.filter(file -> file.getFileName().toString().matches("\\d{1,18}\\.log"))
                    .sorted(Comparator.comparingLong(WriteAheadLog::number))
                    .toList();
        }
        if (logs.isEmpty()) {
            throw new CorruptionException("its write-ahead log (a file named *.log) is missing");
        }
        for (Path log : logs) {
            long intactBytes = intactBytes(log);
            // A log that ended in a failed write may have a successor. RocksDB checks the length of such a log.
            if (intactBytes < Files.size(log) && log.equals(logs.get(logs.size() - 1))) {
                LOG.warn("The last write in {} is incomplete, as after a loss of power, and is dropped", log);
                try (FileChannel channel = FileChannel.open(log, StandardOpenOption.WRITE)) {
                    channel.truncate(intactBytes).force(true);
                }
            }
        }
    }

    private static long number(Path log) {
        return Long.parseLong(log.getFileName().toString().replace(".log", ""));
    }

    private static long intactBytes(Path log) throws IOException, CorruptionException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        long firstBad = -1;
        long blockStart = 0;
        try (var in = Files.newInputStream(log)) {
            for (int size; (size = in.readNBytes(block.array(), 0, BLOCK_BYTES)) > 0; blockStart += size) {
                int at = 0;
                while (firstBad < 0 && at + HEADER_BYTES <= size) {
                    if (isFragment(block, at, size)) {
                        at += HEADER_BYTES + block.getChar(at + LENGTH_OFFSET);
                    } else {
                        firstBad = blockStart + at;
                    }
                }
                for (; at + HEADER_BYTES <= size; at++) {
                    int type = block.get(at + TYPE_OFFSET);
                    if ((type == WHOLE_WRITE || type == START_OF_WRITE) && isFragment(block, at, size)) {
                        throw new CorruptionException(
                                "its write-ahead log %s is damaged at byte %d, before later writes"
                                        .formatted(log.getFileName(), firstBad));
                    }
                }
            }
        }
        return firstBad < 0 ? blockStart : firstBad;
    }

    private static boolean isFragment(ByteBuffer block, int at, int blockSize) {
        int length = block.getChar(at + LENGTH_OFFSET);
        if (at + HEADER_BYTES + length > blockSize) {
            return false;
        }
        CRC32C crc = new CRC32C();
        crc.update(block.slice(at + TYPE_OFFSET, 1 + length));
        return block.getInt(at) == Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
    }
}
