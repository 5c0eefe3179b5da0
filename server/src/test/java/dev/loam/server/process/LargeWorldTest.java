package dev.loam.server.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tools, each a process of its own, on 20,480 chunks: 1.3 GB of voxels, and more than the heap even encoded. */
@Tag("system")
class LargeWorldTest {
    private static final int HEIGHT_CHUNKS = 8;
    private static final int DEPTH_CHUNKS = 40;
    private static final int CHUNKS = 64 * HEIGHT_CHUNKS * DEPTH_CHUNKS;
    private static final int HEAP_MEGABYTES = 24;
    private static final long MAX_RESIDENT_BYTES = 320 << 20;
    private static final int BUFFER_BYTES = 1 << 16;

    @TempDir
    Path dir;

    private Path loam;

    @Test
    void importCheckBackupRestoreAndExportRunInLittleMemory() throws Exception {
        loam = Release.install(dir.resolve("release"));
        long checksum = writeTerrain(dir.resolve("in.gz"));
        Files.writeString(dir.resolve("in.txt"), "0 air\n1 stone\n");

        run("import in.gz --blocks in.txt --set world.generator=void");
        assertThat(run("check")).contains("chunk 20480", "none damaged");
        run("backup backups");
        try (Stream<Path> files = Files.walk(dir.resolve("backups"))) {
            assertThat(files.map(Path::toFile).mapToLong(File::length).sum())
                    .isGreaterThan((HEAP_MEGABYTES << 20) * 3L / 2);
        }
        run("restore backups --data restored");
        run("export out.gz --blocks out.txt --from 0,0,0 --to 63,7,39 --data restored");

        InputStream exported = new GZIPInputStream(Files.newInputStream(dir.resolve("out.gz")), BUFFER_BYTES);
        try (CheckedInputStream in = new CheckedInputStream(exported, new CRC32C())) {
            in.transferTo(OutputStream.nullOutputStream());
            assertThat(in.getChecksum().getValue()).isEqualTo(checksum);
        }
    }

    private String run(String line) throws Exception {
        List<String> command = new ArrayList<>(List.of(loam.toString()));
        command.addAll(List.of(line.split(" ", -1)));
        Path log = dir.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("JAVA_OPTS", "-XX:ActiveProcessorCount=2 -Xmx" + HEAP_MEGABYTES + "m");
        Process process = builder.start();
        long[] peakBytes = {0};
        try {
            ServerProcess.await(line, () -> {
                try {
                    peakBytes[0] = ServerProcess.memoryBytes(process, "VmHWM");
                } catch (IOException | RuntimeException ending) {
                    // Linux keeps no account of a process that has ended.
                }
                return !process.isAlive();
            });
        } finally {
            process.destroyForcibly();
        }
        assertThat(process.exitValue()).as(Files.readString(log)).isZero();
        System.out.println(line + ": at most " + (peakBytes[0] >> 20) + " MB resident");
        assertThat(peakBytes[0]).as(line).isBetween(1L, MAX_RESIDENT_BYTES);
        return Files.readString(log);
    }

    /** Air with specks of stone, in the order of an export. Returns the checksum of the records. */
    private static long writeTerrain(Path file) throws IOException {
        Random random = new Random(1);
        CRC32C checksum = new CRC32C();
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file), BUFFER_BYTES) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        }) {
            for (int i = 0; i < CHUNKS; i++) {
                ByteBuffer record = ByteBuffer.allocate(3 * Integer.BYTES + Character.BYTES * ChunkPos.VOLUME)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(i / HEIGHT_CHUNKS / DEPTH_CHUNKS)
                        .putInt(i % HEIGHT_CHUNKS)
                        .putInt(i / HEIGHT_CHUNKS % DEPTH_CHUNKS);
                random.ints(1000, 0, ChunkPos.VOLUME)
                        .forEach(index -> record.putChar(record.position() + Character.BYTES * index, (char) 1));
                checksum.update(record.array());
                out.write(record.array());
            }
        }
        return checksum.getValue();
    }
}
