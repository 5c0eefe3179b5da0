package dev.loam.server.terrain;

import java.util.Arrays;

/** Octaves of gradient noise, each on a lattice of its own. */
final class Noise {
    private final long[] salts;
    private final int widestShift;

    /** The widest octave's lattice has cells of {@code cellBlocks}, a power of two; each further one halves that. */
    Noise(long seed, int cellBlocks) {
        widestShift = Integer.numberOfTrailingZeros(cellBlocks);
        salts = new long[widestShift];
        Arrays.setAll(salts, octave -> Hash.nth(seed, octave));
    }

    /** The sum of several octaves, each half as strong as the one before. */
    float fractal(Spot spot, int octaves) {
        float sum = 0;
        float weight = 1;
        for (int i = 0; i < octaves; i++) {
            sum += weight * spot.noise(salts[i], widestShift - i);
            weight *= 0.5f;
        }
        return sum;
    }

    /** From 0 to about 1, with sharp crests. Fine octaves count most on the crests, which leaves valleys smooth. */
    float ridges(Spot spot, int octaves) {
        float sum = 0;
        float weight = 0.55f;
        for (int i = 0; i < octaves; i++) {
            float crest = 1 - 1.7f * Math.abs(spot.noise(salts[i], widestShift - i));
            crest *= crest;
            sum += weight * crest;
            weight *= 0.3f + 0.3f * crest;
        }
        return sum;
    }

    static float lerp(float from, float to, float share) {
        return from + (to - from) * share;
    }

    /** Rises smoothly from 0 at {@code low} to 1 at {@code high}. */
    static float ramp(float value, float low, float high) {
        return value <= low ? 0 : value >= high ? 1 : ease((value - low) / (high - low));
    }

    static float ease(float share) {
        return share * share * (3 - 2 * share);
    }
}
