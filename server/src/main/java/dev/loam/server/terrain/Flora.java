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

    private record Form(Shape trunk, Shape crown, char wood, char foliage, int height) {}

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
        return new Form(
                new Shape(0, 0, trunk - 1, (x, y, z) -> true),
                new Shape(Species.REACH, 0, height - 1, (x, y, z) -> species.crownContains(trunk, x, y, z)),
                ids.of(species.wood),
                ids.of(species.foliage),
                height);
    }

    /** The trees that reach a column, each packed into an int. */
    int[] plant(long chunkX, long chunkZ, Relief relief) {
        IntStream.Builder trees = IntStream.builder();
        for (int plotZ = 0; plotZ < PLOTS; plotZ++) {
            for (int plotX = 0; plotX < PLOTS; plotX++) {
                long bits = Hash.of(seed, chunkX * (SIZE / PLOT) + plotX, chunkZ * (SIZE / PLOT) + plotZ);
                int x = plotX * PLOT + Hash.pick(bits, 0, PLOT - 1) - Species.REACH;
                int z = plotZ * PLOT + Hash.pick(bits, 1, PLOT - 1) - Species.REACH;
                int y = relief.height(x, z);
                Species species = relief.biome(x, z, y).plant(Hash.pick(bits, 2, 100));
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

    /** Crowns go first, so that none hides a trunk. */
    void draw(int[] trees, int bottomY, char[] voxels) {
        for (int tree : trees) {
            if (top(tree) > bottomY && y(tree) < bottomY + SIZE) {
                formOf(tree).crown.draw(voxels, x(tree), y(tree) - bottomY, z(tree), formOf(tree).foliage);
            }
        }
        for (int tree : trees) {
            formOf(tree).trunk.draw(voxels, x(tree), y(tree) - bottomY, z(tree), formOf(tree).wood);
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
