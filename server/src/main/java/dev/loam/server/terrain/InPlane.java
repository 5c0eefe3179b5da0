package dev.loam.server.terrain;

import static dev.loam.server.terrain.Noise.ease;
import static dev.loam.server.terrain.Noise.lerp;

/**
 * Noise in the plane. The lattice cell is found in integers and only the offset within it is a float, so the noise is
 * as fine at 2^60 as at 0.
 */
record InPlane(long x, long z) implements Spot {
    /** Of 16 directions, none along an axis. */
    private static final float[] COSINES = {
        .98f, .83f, .56f, .2f, -.2f, -.56f, -.83f, -.98f, -.98f, -.83f, -.56f, -.2f, .2f, .56f, .83f, .98f
    };

    @Override
    public float noise(long salt, int shift) {
        int mask = (1 << shift) - 1;
        float perBlock = 1f / (1 << shift);
        // Each lattice is displaced, or all would cross zero at the same points.
        long movedX = x + (short) salt;
        long movedZ = z + (short) (salt >> Short.SIZE);
        long cellX = movedX >> shift;
        long cellZ = movedZ >> shift;
        float u = ((int) movedX & mask) * perBlock;
        float v = ((int) movedZ & mask) * perBlock;
        float easedU = ease(u);
        float near = lerp(slope(salt, cellX, cellZ, u, v), slope(salt, cellX + 1, cellZ, u - 1, v), easedU);
        float far =
                lerp(slope(salt, cellX, cellZ + 1, u, v - 1), slope(salt, cellX + 1, cellZ + 1, u - 1, v - 1), easedU);
        return lerp(near, far, ease(v));
    }

    /** The height, at an offset, of a random plane through a lattice point. */
    private static float slope(long salt, long cellX, long cellZ, float u, float v) {
        int direction = (int) Hash.of(salt, cellX, cellZ) & 15;
        return COSINES[direction] * u + COSINES[(direction + 4) & 15] * v;
    }
}
