package dev.loam.bench.rig;

import dev.loam.protocol.ChunkPos;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The two files of {@code loam import}. */
public record TerrainFile(Path chunks, Path blocks) {
    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    private static final int BODY_BYTES = ChunkPos.VOLUME * Character.BYTES;
    private static final int RECORD_BYTES = HEADER_BYTES + BODY_BYTES;

    /** The voxels are indices of {@code blocks}, in which air is first. */
    record Content(List<String> blocks, Map<ChunkPos, char[]> chunks) {}

    /** Each place gets the voxels of its original. Gzip members may follow each other, so those are deflated once. */
    public void write(Terrain terrain, List<ChunkPos> places, UnaryOperator<ChunkPos> original) throws IOException {
        List<String> names = terrain.blocks();
        Files.write(
                blocks,
                IntStream.range(0, names.size())
                        .mapToObj(id -> id + " " + names.get(id))
                        .toList());
        Map<ChunkPos, byte[]> bodies = new HashMap<>();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(chunks))) {
            for (ChunkPos at : places) {
                ChunkPos source = original.apply(at);
                if (!bodies.containsKey(source)) {
                    ByteBuffer body = littleEndian(new byte[BODY_BYTES]);
                    body.asCharBuffer().put(terrain.voxels(source));
                    bodies.put(source, gzip(body));
                }
                out.write(gzip(littleEndian(new byte[HEADER_BYTES])
                        .putInt((int) at.x())
                        .putInt((int) at.y())
                        .putInt((int) at.z())));
                out.write(bodies.get(source));
            }
        }
    }

    Content read() throws IOException {
        List<String> names = new ArrayList<>(List.of("air"));
        Map<Integer, Integer> ids = new HashMap<>();
        for (String line : Files.readString(blocks)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .toList()) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String[] fields = line.split("\\s+", -1);
                BenchFailure.require(
                        fields.length == 2 && fields[0].matches("\\d{1,5}"),
                        "%s: '%s' is not an id and a name",
                        blocks,
                        line);
                if (!names.contains(fields[1])) {
                    names.add(fields[1]);
                }
                ids.put(Integer.parseInt(fields[0]), names.indexOf(fields[1]));
            }
        }
        return new Content(List.copyOf(names), readChunks(ids));
    }

    private Map<ChunkPos, char[]> readChunks(Map<Integer, Integer> ids) throws IOException {
        int[] table = IntStream.rangeClosed(0, Character.MAX_VALUE)
                .map(id -> ids.getOrDefault(id, -1))
                .toArray();
        Map<ChunkPos, char[]> all = new HashMap<>();
        try (InputStream in = new GZIPInputStream(Files.newInputStream(chunks))) {
            for (byte[] bytes = in.readNBytes(RECORD_BYTES); bytes.length > 0; bytes = in.readNBytes(RECORD_BYTES)) {
                BenchFailure.require(bytes.length == RECORD_BYTES, "%s ends within a chunk", chunks);
                ByteBuffer record = littleEndian(bytes);
                ChunkPos at = new ChunkPos(record.getInt(), record.getInt(), record.getInt());
                char[] voxels = new char[ChunkPos.VOLUME];
                for (int i = 0; i < voxels.length; i++) {
                    char id = record.getChar();
                    if (table[id] < 0) {
                        throw new BenchFailure(chunks + " uses block " + (int) id + ", which the blocks file lacks");
                    }
                    voxels[i] = (char) table[id];
                }
                all.put(at, voxels);
            }
        }
        BenchFailure.require(!all.isEmpty(), "%s holds no chunks", chunks);
        return all;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static byte[] gzip(ByteBuffer content) throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(member)) {
            Channels.newChannel(out).write(content.clear());
        }
        return member.toByteArray();
    }
}
