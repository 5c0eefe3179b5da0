package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.server.api.Generator;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Mountains, plains, rivers and seas. A chunk starts as stone; deposits and tunnels go into it, ground cover over it,
 * and trees on top. Cover comes after caves so that it seals them under the sea and beneath trees.
 */
final class HillsGenerator implements Generator {
    /** Below this there is only stone. */
    private static final int CAVES_FROM = -1024;

    private static final int ROCK_BELOW = Landscape.MIN_HEIGHT - Biome.MAX_COVER_DEPTH;
    private static final int SKY_FROM = Landscape.MAX_HEIGHT + Species.MAX_HEIGHT;
    private static final int CACHED_COLUMNS = 16_384;
    private static final int CACHED_FAR_COLUMNS = 1024;
    private static final ThreadLocal<GroundCover> COVER = ThreadLocal.withInitial(GroundCover::new);

    private final Material.Ids ids;
    private final Flora flora;
    private final Deposits deposits;
    private final Tunnels tunnels;
    private final ColumnCache<Column> columns;
    private final ColumnCache<FarColumn> farColumns;
    private final BlockPos spawn;

    HillsGenerator(long seed, Geometry geometry, ToIntFunction<String> blockIds) {
        ids = new Material.Ids(blockIds);
        List<Landscape> faces = IntStream.range(0, geometry instanceof Planet ? Planet.FACES : 1)
                .mapToObj(face -> new Landscape(Hash.nth(seed, 0), geometry, face))
                .toList();
        flora = new Flora(Hash.nth(seed, 1), ids);
        deposits = new Deposits(Hash.nth(seed, 2), geometry, ids);
        tunnels = new Tunnels(Hash.nth(seed, 3), geometry, ids);
        EdgeTrees planter = new EdgeTrees(geometry, faces, flora);
        columns = new ColumnCache<>(CACHED_COLUMNS, at -> new Column(at, faces.get(at.face()), planter));
        farColumns = new ColumnCache<>(CACHED_FAR_COLUMNS, at -> new FarColumn(at, faces.get(at.face()), flora, ids));
        spawn = SpawnFinder.find(geometry, faces, columns);
    }

    @Override
    public int version() {
        return 1;
    }

    @Override
    public BlockPos spawn() {
        return spawn;
    }

    @Override
    public int generate(ChunkPos chunk, char[] voxels) {
        long bottomY = chunk.y() * SIZE;
        if (bottomY >= SKY_FROM) {
            return ids.of(Material.AIR);
        }
        if (bottomY < CAVES_FROM) {
            return ids.of(Material.STONE);
        }
        if (bottomY + SIZE <= ROCK_BELOW) {
            fillRock(chunk, voxels);
            return FILLED;
        }
        return generateNearSurface(chunk, (int) bottomY, voxels);
    }

    @Override
    public int generateTile(ChunkPos tile, char[] voxels) {
        long bottomY = tile.origin().y();
        if (bottomY >= SKY_FROM) {
            return ids.of(Material.AIR);
        }
        if (bottomY + (SIZE << tile.level()) <= ROCK_BELOW) {
            return ids.of(Material.STONE);
        }
        return farColumns.get(tile).paint((int) tile.y() * SIZE, voxels);
    }

    private int generateNearSurface(ChunkPos chunk, int bottomY, char[] voxels) {
        Column column = columns.get(chunk);
        // The sea's surface is a border between chunks, so none holds both sea and sky.
        char open = ids.of(bottomY < Landscape.SEA_LEVEL ? Material.WATER : Material.AIR);
        if (bottomY >= column.openFrom) {
            return open;
        }
        if (bottomY < column.groundBelow) {
            fillRock(chunk, voxels);
        } else {
            Arrays.fill(voxels, open);
        }
        if (bottomY < column.groundBelow && bottomY + SIZE > column.rockBelow) {
            COVER.get().paint(column, bottomY, ids, open, voxels);
        }
        flora.draw(column.trees, bottomY, voxels);
        return FILLED;
    }

    private void fillRock(ChunkPos chunk, char[] voxels) {
        Arrays.fill(voxels, ids.of(Material.STONE));
        deposits.draw(chunk, voxels);
        tunnels.dig(chunk, voxels);
    }
}
