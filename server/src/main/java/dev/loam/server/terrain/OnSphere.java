package dev.loam.server.terrain;

import static dev.loam.server.terrain.Noise.ease;
import static dev.loam.server.terrain.Noise.lerp;

import dev.loam.protocol.Planet;

/** Noise in space, which knows nothing of faces and so has no seams. */
record OnSphere(Planet.Point point) implements Spot {
    /** Makes a slice of it vary about as much as noise in the plane does, given slopes from -128 to 127. */
    private static final float STRENGTH = 1.3f / 128;

    @Override
    public float noise(long salt, int shift) {
        double perBlock = 1.0 / (1 << shift);
        // Each lattice is displaced, or all would cross zero at the same points.
        double x = (point.x() + (short) salt) * perBlock;
        double y = (point.y() + (short) (salt >> Short.SIZE)) * perBlock;
        double z = (point.z() + (short) (salt >> Integer.SIZE)) * perBlock;
        long cellX = (long) Math.floor(x);
        long cellY = (long) Math.floor(y);
        long cellZ = (long) Math.floor(z);
        float u = (float) (x - (double) cellX);
        float v = (float) (y - (double) cellY);
        float w = (float) (z - (double) cellZ);
        float below = layer(salt, cellX, cellY, cellZ, u, v, w);
        return STRENGTH * lerp(below, layer(salt, cellX, cellY + 1, cellZ, u, v - 1, w), ease(v));
    }

    private static float layer(long salt, long x, long y, long z, float u, float v, float w) {
        float near = lerp(slope(salt, x, y, z, u, v, w), slope(salt, x + 1, y, z, u - 1, v, w), ease(u));
        float far = lerp(slope(salt, x, y, z + 1, u, v, w - 1), slope(salt, x + 1, y, z + 1, u - 1, v, w - 1), ease(u));
        return lerp(near, far, ease(w));
    }

    private static float slope(long salt, long x, long y, long z, float u, float v, float w) {
        long bits = Hash.of(salt, x, y, z);
        return (byte) bits * u + (byte) (bits >> Byte.SIZE) * v + (byte) (bits >> Short.SIZE) * w;
    }
}
