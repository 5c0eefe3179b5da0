package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Plants trees, at most one on each square plot. A chunk draws every tree that reaches it, in an order that its
 * neighbours share, so trees cross borders without any chunk depending on another.
 */
final class Flora {
    private static final int PLOT = 8;

    /** Plots straddle the borders of columns, so this many a side hold every tree that reaches a column. */
    private static final int PLOTS = (SIZE + 2 * Species.REACH) / PLOT;

    /** Far terrain shows single trees up to this level. */
    static final int MAX_LEVEL = 2;

    /** The ground of a column and of a margin round it, in coordinates relative to the column. */
    interface Site {
        /** The y of the first block above the ground. */
        int height(int x, int z);

        /** The biome where the ground has the given {@link #height}. */
        Biome biome(int x, int z, int height);
    }

    /** Its shapes are listed by level. */
    private record Form(List<Shape> trunks, List<Shape> crowns, char wood, char foliage, int height, Species species) {}

    private final long seed;
    private final List<Form> forms = new ArrayList<>();
    private final Map<Species, Integer> firstForms = new EnumMap<>(Species.class);

    Flora(long seed, Material.Ids ids) {
        this.seed = seed;
        for (Species species : Species.values()) {
            firstForms.put(species, forms.size());
            for (int trunk = species.shortestTrunk; trunk <= species.tallestTrunk; trunk++) {
                forms.add(form(species, trunk, ids));
            }
        }
    }

    private static Form form(Species species, int trunk, Material.Ids ids) {
        int height = trunk + Species.CROWN_RISE;
        List<Shape> trunks = new ArrayList<>();
        List<Shape> crowns = new ArrayList<>();
        for (int level = 0; level <= MAX_LEVEL; level++) {
            trunks.add(new Shape(0, 0, (trunk >> level) - 1, (x, y, z) -> true));
            crowns.add(crown(species, trunk, level));
        }
        return new Form(trunks, crowns, ids.of(species.wood), ids.of(species.foliage), height, species);
    }

    /** A voxel has foliage if any of its layers has, a little nearer the trunk than its middle. */
    private static Shape crown(Species species, int trunk, int level) {
        int stride = level + 1;
        int highest = (trunk + Species.CROWN_RISE - 1) >> level;
        return new Shape(
                Species.REACH >> level,
                0,
                highest,
                (x, y, z) -> IntStream.range(y << level, (y + 1) << level)
                        .anyMatch(layer -> species.crownContains(trunk, x * stride, layer, z * stride)));
    }

    /** The trees that reach a column, each packed into an int. */
    int[] plant(long chunkX, long chunkZ, Site site) {
        IntStream.Builder trees = IntStream.builder();
        for (int plotZ = 0; plotZ < PLOTS; plotZ++) {
            for (int plotX = 0; plotX < PLOTS; plotX++) {
                long bits = Hash.of(seed, chunkX * (SIZE / PLOT) + plotX, chunkZ * (SIZE / PLOT) + plotZ);
                int x = plotX * PLOT + Hash.pick(bits, 0, PLOT - 1) - Species.REACH;
                int z = plotZ * PLOT + Hash.pick(bits, 1, PLOT - 1) - Species.REACH;
                int y = site.height(x, z);
                Species species = site.biome(x, z, y).plant(Hash.pick(bits, 2, 100));
                if (species != null) {
                    int sizes = species.tallestTrunk - species.shortestTrunk + 1;
                    trees.add(pack(firstForms.getOrDefault(species, 0) + Hash.pick(bits, 3, sizes), x, y, z));
                }
            }
        }
        return trees.build().toArray();
    }

    /** A y that is above all of a tree. */
    int top(int tree) {
        return y(tree) + formOf(tree).height;
    }

    boolean isLopsided(int tree) {
        return formOf(tree).species == Species.CACTUS;
    }

    /** The same tree, as another column has it. */
    static int moved(int tree, int x, int z) {
        return pack((tree >> 12) & 0xFF, x, y(tree), z);
    }

    /** Crowns go first, so that none hides a trunk. */
    void draw(int[] trees, int bottomY, char[] voxels) {
        for (int tree : trees) {
            if (top(tree) > bottomY && y(tree) < bottomY + SIZE) {
                formOf(tree).crowns.get(0).draw(voxels, x(tree), y(tree) - bottomY, z(tree), formOf(tree).foliage);
            }
        }
        for (int tree : trees) {
            formOf(tree).trunks.get(0).draw(voxels, x(tree), y(tree) - bottomY, z(tree), formOf(tree).wood);
        }
    }

    /**
     * Draws a column's trees into a tile, where a trunk would be too thick to show through its crown.
     *
     * @param atX where the column starts in the tile, in blocks; so too {@code atZ}
     * @param bottom the tile's lowest layer, in its voxels
     */
    void drawFar(int[] trees, int level, int atX, int atZ, int bottom, char[] voxels) {
        for (int tree : trees) {
            int x = (atX + x(tree)) >> level;
            int y = -(-y(tree) >> level) - bottom;
            int z = (atZ + z(tree)) >> level;
            Form form = formOf(tree);
            if (y < SIZE && y + (form.height >> level) >= 0) {
                form.trunks.get(level).draw(voxels, x, y, z, form.wood);
                form.crowns.get(level).draw(voxels, x, y, z, form.foliage);
            }
        }
    }

    private static int pack(int form, int x, int y, int z) {
        return (y << 20) | (form << 12) | ((z + Species.REACH) << 6) | (x + Species.REACH);
    }

    private Form formOf(int tree) {
        return forms.get((tree >> 12) & 0xFF);
    }

    /** Relative to the column, like {@link #z}. */
    static int x(int tree) {
        return (tree & 63) - Species.REACH;
    }

    static int z(int tree) {
        return ((tree >> 6) & 63) - Species.REACH;
    }

    private static int y(int tree) {
        return tree >> 20;
    }
}
