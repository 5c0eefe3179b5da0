package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

/**
 * The landscape over one column and a margin around it, sampled at every fourth block. Coordinates are relative to the
 * column. Neighbours sample the same points in their margins, and so agree there. Immutable.
 */
final class Relief implements Flora.Site {
    private static final int STEP_SHIFT = 2;
    private static final int STEP = 1 << STEP_SHIFT;
    private static final int MARGIN = Species.REACH;
    private static final int POINTS = (SIZE + 2 * MARGIN) / STEP + 1;

    /** Heights are kept in 64ths of a block. */
    private static final int FRACTION_BITS = 6;

    private static final Biome[] BIOMES = Biome.values();

    /** For each block, which nearby point gives it its biome. This frays borders, which would follow the lattice. */
    private static final byte[] FRAY = new byte[SIZE * SIZE];

    static {
        for (int i = 0; i < FRAY.length; i++) {
            FRAY[i] = (byte) Hash.nth(0, i);
        }
    }

    private final short[] heights = new short[POINTS * POINTS];
    private final byte[] biomes = new byte[POINTS * POINTS];

    @SuppressWarnings("EnumOrdinal") // A byte is a quarter of a reference, and thousands of these are cached.
    Relief(Landscape landscape, long chunkX, long chunkZ) {
        long firstX = chunkX * SIZE - MARGIN;
        long firstZ = chunkZ * SIZE - MARGIN;
        // One more point each way gives the last ones their steepness.
        int side = POINTS + 1;
        float[] exact = new float[side * side];
        for (int i = 0; i < exact.length; i++) {
            exact[i] = landscape.height(firstX + (long) (i % side) * STEP, firstZ + (long) (i / side) * STEP);
        }
        for (int row = 0; row < POINTS; row++) {
            for (int point = 0; point < POINTS; point++) {
                int at = row * side + point;
                float riseX = exact[at + 1] - exact[at];
                float riseZ = exact[at + side] - exact[at];
                float steepness = (float) Math.sqrt(riseX * riseX + riseZ * riseZ) / STEP;
                Biome biome =
                        landscape.biome(firstX + (long) point * STEP, firstZ + (long) row * STEP, exact[at], steepness);
                heights[row * POINTS + point] = (short) (exact[at] * (1 << FRACTION_BITS));
                biomes[row * POINTS + point] = (byte) biome.ordinal();
            }
        }
    }

    @Override
    public int height(int x, int z) {
        int at = point(x, z);
        int u = x & (STEP - 1);
        int v = z & (STEP - 1);
        int near = heights[at] * (STEP - u) + heights[at + 1] * u;
        int far = heights[at + POINTS] * (STEP - u) + heights[at + POINTS + 1] * u;
        return (near * (STEP - v) + far * v) >> (FRACTION_BITS + 2 * STEP_SHIFT);
    }

    @Override
    public Biome biome(int x, int z, int height) {
        int fray = FRAY[(z & (SIZE - 1)) * SIZE + (x & (SIZE - 1))];
        Biome biome = BIOMES[biomes[point(x + (fray & (STEP - 1)), z + ((fray >> STEP_SHIFT) & (STEP - 1)))]];
        return biome.at(height);
    }

    /** No {@link #height} in the column itself is lower. */
    int lowest() {
        return extreme(-1);
    }

    /** No {@link #height} in the column itself is higher. */
    int highest() {
        return extreme(1);
    }

    private int extreme(int sign) {
        int most = Integer.MIN_VALUE;
        for (int z = 0; z <= SIZE; z += STEP) {
            for (int x = 0; x <= SIZE; x += STEP) {
                most = Math.max(most, sign * heights[point(x, z)]);
            }
        }
        return (sign * most) >> FRACTION_BITS;
    }

    private static int point(int x, int z) {
        return ((z + MARGIN) >> STEP_SHIFT) * POINTS + ((x + MARGIN) >> STEP_SHIFT);
    }
}
