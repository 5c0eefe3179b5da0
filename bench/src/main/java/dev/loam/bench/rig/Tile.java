package dev.loam.bench.rig;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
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
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The stored world: 512 × 512 blocks of terrain, which is one Anvil region, repeated on x and z. Immutable. */
public final class Tile implements Terrain {
    public static final int SIDE_CHUNKS = 16;

    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    private static final int BODY_BYTES = ChunkPos.VOLUME * Character.BYTES;
    private static final int RECORD_BYTES = HEADER_BYTES + BODY_BYTES;

    /** Chunks that are not here are air. */
    private final Map<ChunkPos, char[]> chunks = new HashMap<>();

    private final List<String> blocks;

    private Tile(List<String> blocks) {
        this.blocks = blocks;
    }

    /** Takes each pair of rows from another part of the terrain, so that no one biome decides the figures. */
    public static Tile sampling(Terrain terrain) {
        Tile tile = new Tile(terrain.blocks());
        for (ChunkPos at : places()) {
            tile.chunks.put(at, terrain.voxels(at.plus(at.z() / 2 * 128, 0, 0)));
        }
        return tile;
    }

    /** Reads the files of {@code loam import}. Terrain is cut or repeated to fit, and keeps its height. */
    public static Tile read(Path terrainFile, Path blocksFile) throws IOException {
        List<String> blocks = new ArrayList<>(List.of("air"));
        Map<Integer, Integer> ids = new HashMap<>();
        for (String line :
                Files.readString(blocksFile).replace("\uFEFF", "").lines().toList()) {
            if (!line.isBlank()) {
                String[] fields = line.strip().split("\\s+", -1);
                BenchFailure.require(
                        fields.length == 2 && fields[0].matches("\\d{1,5}"),
                        "%s: '%s' is not an id and a name",
                        blocksFile,
                        line);
                if (!blocks.contains(fields[1])) {
                    blocks.add(fields[1]);
                }
                ids.put(Integer.parseInt(fields[0]), blocks.indexOf(fields[1]));
            }
        }
        Map<ChunkPos, char[]> given = readChunks(terrainFile, ids);
        BenchFailure.require(!given.isEmpty(), "%s holds no chunks", terrainFile);
        LongSummaryStatistics xs =
                given.keySet().stream().mapToLong(ChunkPos::x).summaryStatistics();
        LongSummaryStatistics zs =
                given.keySet().stream().mapToLong(ChunkPos::z).summaryStatistics();
        Tile tile = new Tile(List.copyOf(blocks));
        for (ChunkPos at : places()) {
            char[] voxels = given.get(new ChunkPos(wrap(at.x(), xs), at.y(), wrap(at.z(), zs)));
            if (voxels != null) {
                tile.chunks.put(at, voxels);
            }
        }
        return tile;
    }

    @Override
    public List<String> blocks() {
        return blocks;
    }

    @Override
    public int read(ChunkPos chunk, char[] voxels) {
        char[] stored = chunks.get(
                new ChunkPos(Math.floorMod(chunk.x(), SIDE_CHUNKS), chunk.y(), Math.floorMod(chunk.z(), SIDE_CHUNKS)));
        if (stored == null) {
            return 0;
        }
        System.arraycopy(stored, 0, voxels, 0, ChunkPos.VOLUME);
        return Generator.FILLED;
    }

    /** Writes the files of {@code loam import}. Gzip members may follow each other, so each body is deflated once. */
    public void write(Path terrainFile, Path blocksFile, int copies) throws IOException {
        Files.write(
                blocksFile,
                IntStream.range(0, blocks.size())
                        .mapToObj(id -> id + " " + blocks.get(id))
                        .toList());
        Map<ChunkPos, byte[]> bodies = new HashMap<>();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(terrainFile))) {
            for (int copy = 0; copy < copies * copies; copy++) {
                for (ChunkPos at : places()) {
                    if (copy == 0) {
                        ByteBuffer body = littleEndian(new byte[BODY_BYTES]);
                        body.asCharBuffer().put(voxels(at));
                        bodies.put(at, gzip(body));
                    }
                    out.write(gzip(littleEndian(new byte[HEADER_BYTES])
                            .putInt((int) at.x() + copy / copies * SIDE_CHUNKS)
                            .putInt((int) at.y())
                            .putInt((int) at.z() + copy % copies * SIDE_CHUNKS)));
                    out.write(bodies.get(at));
                }
            }
        }
    }

    private static Map<ChunkPos, char[]> readChunks(Path file, Map<Integer, Integer> ids) throws IOException {
        int[] table = IntStream.rangeClosed(0, Character.MAX_VALUE)
                .map(id -> ids.getOrDefault(id, -1))
                .toArray();
        Map<ChunkPos, char[]> chunks = new HashMap<>();
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            for (byte[] bytes = in.readNBytes(RECORD_BYTES); bytes.length > 0; bytes = in.readNBytes(RECORD_BYTES)) {
                BenchFailure.require(bytes.length == RECORD_BYTES, "%s ends within a chunk", file);
                ByteBuffer record = littleEndian(bytes);
                ChunkPos at = new ChunkPos(record.getInt(), record.getInt(), record.getInt());
                char[] voxels = new char[ChunkPos.VOLUME];
                for (int i = 0; i < voxels.length; i++) {
                    char id = record.getChar();
                    if (table[id] < 0) {
                        throw new BenchFailure(file + " uses block " + (int) id + ", which the blocks file lacks");
                    }
                    voxels[i] = (char) table[id];
                }
                chunks.put(at, voxels);
            }
        }
        return chunks;
    }

    private static List<ChunkPos> places() {
        List<ChunkPos> places = new ArrayList<>();
        for (int column = 0; column < SIDE_CHUNKS * SIDE_CHUNKS; column++) {
            for (int y = LOWEST_CHUNK; y <= HIGHEST_CHUNK; y++) {
                places.add(new ChunkPos(column / SIDE_CHUNKS, y, column % SIDE_CHUNKS));
            }
        }
        return places;
    }

    private static long wrap(long offset, LongSummaryStatistics range) {
        return range.getMin() + offset % (range.getMax() - range.getMin() + 1);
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
