package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.SIZE;
import static dev.loam.protocol.ChunkPos.VOLUME;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import java.util.Arrays;

/**
 * The tiles of one level that stand on each other, as {@code hills} looks from afar. Heights are in voxels. The ground
 * has no caves, and is its top block all the way down: that encodes small, and the sides of tiles, which close the
 * seams between levels, match the ground above them. Immutable.
 */
final class FarColumn {
    /** About how tall a wood is, in blocks, at the levels that are too coarse for single trees. */
    private static final int CANOPY_HEIGHT = 8;

    private final int level;
    private final Flora flora;
    private final Material.Ids ids;

    /** For each x and z, the first layer above the ground, and the block below that. */
    private final short[] tops = new short[AREA];

    private final char[] blocks = new char[AREA];

    /** For each column of chunks. */
    private final int[][] trees;

    /** Every x and z has ground in this layer. */
    private final int lowest;

    private final int groundBelow;
    private final int openFrom;

    FarColumn(ChunkPos tile, Landscape landscape, Flora flora, Material.Ids ids) {
        this.flora = flora;
        this.ids = ids;
        level = tile.level();
        FarRelief relief = new FarRelief(landscape, tile);
        int low = Integer.MAX_VALUE;
        int high = Integer.MIN_VALUE;
        for (int at = 0; at < AREA; at++) {
            survey(relief, at);
            low = Math.min(low, tops[at]);
            high = Math.max(high, tops[at]);
        }
        lowest = low - 1;
        groundBelow = high;
        trees = new int[level <= Flora.MAX_LEVEL ? 1 << (2 * level) : 0][];
        for (int i = 0; i < trees.length; i++) {
            Flora.Site site = relief.site(chunkX(i) * SIZE, chunkZ(i) * SIZE);
            trees[i] = flora.plant((tile.x() << level) + chunkX(i), (tile.z() << level) + chunkZ(i), site);
            for (int tree : trees[i]) {
                high = Math.max(high, layersUpTo(flora.top(tree)) + 1);
            }
        }
        openFrom = high;
    }

    /** As {@link Generator#generate}, for the tile with this lowest layer. */
    int paint(int bottom, char[] voxels) {
        // The sea's surface is a border between tiles, so none holds both sea and sky.
        char open = ids.of(bottom < Landscape.SEA_LEVEL ? Material.WATER : Material.AIR);
        if (bottom >= openFrom) {
            return open;
        }
        if (bottom + SIZE <= lowest) {
            return ids.of(Material.STONE);
        }
        int from = Math.max(lowest - bottom, 0);
        int to = Math.max(from, Math.min(groundBelow - bottom, SIZE));
        Arrays.fill(voxels, 0, from * AREA, ids.of(Material.STONE));
        for (int layer = from; layer < to; layer++) {
            paintLayer(voxels, layer * AREA, bottom + layer, open);
        }
        Arrays.fill(voxels, to * AREA, VOLUME, open);
        for (int i = 0; i < trees.length; i++) {
            flora.drawFar(trees[i], level, chunkX(i) * SIZE, chunkZ(i) * SIZE, bottom, voxels);
        }
        return Generator.FILLED;
    }

    private void paintLayer(char[] voxels, int start, int layer, char open) {
        for (int at = 0; at < AREA; at++) {
            int ground = (layer - tops[at]) >> 31;
            voxels[start + at] = (char) ((blocks[at] & ground) | (open & ~ground));
        }
    }

    private void survey(FarRelief relief, int at) {
        int middle = 1 << (level - 1);
        int x = ((at % SIZE) << level) + middle;
        int z = ((at / SIZE) << level) + middle;
        int height = relief.height(x, z);
        Biome biome = relief.biome(x - middle, z - middle, height);
        Species wood = level > Flora.MAX_LEVEL ? biome.plant(50) : null;
        blocks[at] = ids.of(wood == null ? biome.top : wood.foliage);
        int top = layersUpTo(wood == null ? height : height + CANOPY_HEIGHT);
        // Rounding up must not fill the shallows.
        tops[at] = (short) (height < Landscape.SEA_LEVEL ? Math.min(top, -1) : top);
    }

    private int layersUpTo(int y) {
        return -(-y >> level);
    }

    private int chunkX(int column) {
        return column & ((1 << level) - 1);
    }

    private int chunkZ(int column) {
        return column >> level;
    }
}
