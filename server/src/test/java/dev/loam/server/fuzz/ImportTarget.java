package dev.loam.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.Wire;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.Location;
import dev.loam.server.storage.Progress;
import dev.loam.server.tools.Import;
import dev.loam.server.tools.ToolException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** The import command. The first byte says what the rest is: a terrain file, the start of a record, or a blocks file. */
final class ImportTarget implements Target {
    private static final byte TERRAIN = 0;
    private static final byte RECORD = 1;
    private static final byte BLOCKS = 2;
    private static final int RECORD_BYTES = 3 * Integer.BYTES + ChunkPos.VOLUME * Character.BYTES;
    private static final byte[] NAMES = "0 air\n1 mod:moss\n".getBytes(UTF_8);

    private final WorldConfig config = new ConfigSource(null, Map.of(), List.of("world.generator=void"))
            .load()
            .config()
            .world();
    private final Path scratch;

    ImportTarget(Path scratch) {
        this.scratch = scratch;
    }

    @Override
    public List<byte[]> goodSeeds() throws IOException {
        return List.of(
                input(TERRAIN, terrain(new byte[0])),
                input(RECORD, new byte[] {-1, -1, -1, 127, 1, 0, 0, 0, 0, 0, 0, -128, 1}),
                input(BLOCKS, "\uFEFF# names\r\n0\tair\r\n".getBytes(UTF_8)));
    }

    @Override
    public List<byte[]> badSeeds() throws IOException {
        return List.of(
                input(TERRAIN, Arrays.copyOf(terrain(new byte[0]), 40)),
                input(RECORD, new byte[] {0, 0, 0, 0, -1, -1, -1, 127}),
                input(RECORD, new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1}),
                input(BLOCKS, "65536 air".getBytes(UTF_8)));
    }

    @Override
    public boolean feed(byte[] input) throws Exception {
        int kind = input.length == 0 ? TERRAIN : Math.floorMod(input[0], BLOCKS + 1);
        byte[] rest = Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
        byte[] terrain = kind == TERRAIN ? rest : terrain(kind == RECORD ? rest : new byte[0]);
        try {
            Import.run(
                    Location.inFolder(scratch.resolve("data")),
                    config,
                    0,
                    Files.write(scratch.resolve("terrain"), terrain),
                    Files.write(scratch.resolve("blocks"), kind == BLOCKS ? rest : NAMES),
                    new Progress());
            return true;
        } catch (ToolException refused) {
            return false;
        }
    }

    private static byte[] input(byte kind, byte[] rest) {
        return Wire.concat(new byte[] {kind}, rest);
    }

    private static byte[] terrain(byte[] recordStart) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(file)) {
            gzip.write(Arrays.copyOf(recordStart, RECORD_BYTES));
        }
        return file.toByteArray();
    }
}
