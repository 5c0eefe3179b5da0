package dev.loam.server.terrain;

import java.util.Arrays;

/**
 * Gradient noise in the plane, mostly within ±0.5. The lattice cell is found in integers and only the offset within it
 * is a float, so the noise is as fine at 2^60 as at 0.
 */
final class Noise {
    /** Of 16 directions, none along an axis. */
    private static final float[] COSINES = {
        .98f, .83f, .56f, .2f, -.2f, -.56f, -.83f, -.98f, -.98f, -.83f, -.56f, -.2f, .2f, .56f, .83f, .98f
    };

    private final long[] salts;
    private final int widestShift;

    /** The widest octave's lattice has cells of {@code cellBlocks}, a power of two; each further one halves that. */
    Noise(long seed, int cellBlocks) {
        widestShift = Integer.numberOfTrailingZeros(cellBlocks);
        salts = new long[widestShift];
        Arrays.setAll(salts, octave -> Hash.nth(seed, octave));
    }

    /** The sum of several octaves, each half as strong as the one before. */
    float fractal(long x, long z, int octaves) {
        float sum = 0;
        float weight = 1;
        for (int i = 0; i < octaves; i++) {
            sum += weight * octave(x, z, i);
            weight *= 0.5f;
        }
        return sum;
    }

    /** From 0 to about 1, with sharp crests. Fine octaves count most on the crests, which leaves valleys smooth. */
    float ridges(long x, long z, int octaves) {
        float sum = 0;
        float weight = 0.55f;
        for (int i = 0; i < octaves; i++) {
            float crest = 1 - 1.7f * Math.abs(octave(x, z, i));
            crest *= crest;
            sum += weight * crest;
            weight *= 0.3f + 0.3f * crest;
        }
        return sum;
    }

    private float octave(long x, long z, int octave) {
        int shift = widestShift - octave;
        int mask = (1 << shift) - 1;
        float perBlock = 1f / (1 << shift);
        // Each lattice is displaced, or all would cross zero at the same points.
        long salt = salts[octave];
        x += (short) salt;
        z += (short) (salt >> Short.SIZE);
        long cellX = x >> shift;
        long cellZ = z >> shift;
        float u = ((int) x & mask) * perBlock;
        float v = ((int) z & mask) * perBlock;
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

    static float lerp(float from, float to, float share) {
        return from + (to - from) * share;
    }

    /** Rises smoothly from 0 at {@code low} to 1 at {@code high}. */
    static float ramp(float value, float low, float high) {
        return value <= low ? 0 : value >= high ? 1 : ease((value - low) / (high - low));
    }

    private static float ease(float share) {
        return share * share * (3 - 2 * share);
    }
}
