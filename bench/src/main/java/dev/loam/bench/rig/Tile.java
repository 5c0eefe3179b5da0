package dev.loam.bench.rig;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** The stored world: 512 × 512 blocks of terrain, which is one Anvil region, repeated on x and z. Immutable. */
public final class Tile implements Terrain {
    public static final int SIDE_CHUNKS = 16;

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
        TerrainFile.Content content = new TerrainFile(terrainFile, blocksFile).read();
        Map<ChunkPos, char[]> given = content.chunks();
        LongSummaryStatistics xs =
                given.keySet().stream().mapToLong(ChunkPos::x).summaryStatistics();
        LongSummaryStatistics zs =
                given.keySet().stream().mapToLong(ChunkPos::z).summaryStatistics();
        Tile tile = new Tile(content.blocks());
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
        char[] stored = chunks.get(original(chunk));
        if (stored == null) {
            return 0;
        }
        System.arraycopy(stored, 0, voxels, 0, ChunkPos.VOLUME);
        return Generator.FILLED;
    }

    /** Writes the files of {@code loam import}, with this many copies along x and along z. */
    public void write(Path terrainFile, Path blocksFile, int copies) throws IOException {
        List<ChunkPos> all = new ArrayList<>();
        for (long copy = 0; copy < (long) copies * copies; copy++) {
            for (ChunkPos at : places()) {
                all.add(at.plus(copy / copies * SIDE_CHUNKS, 0, copy % copies * SIDE_CHUNKS));
            }
        }
        new TerrainFile(terrainFile, blocksFile).write(this, all, Tile::original);
    }

    private static ChunkPos original(ChunkPos chunk) {
        return new ChunkPos(Math.floorMod(chunk.x(), SIDE_CHUNKS), chunk.y(), Math.floorMod(chunk.z(), SIDE_CHUNKS));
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
}
