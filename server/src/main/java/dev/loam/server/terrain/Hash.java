package dev.loam.server.terrain;

/** Random bits as a pure function of a seed and a place. */
final class Hash {
    private Hash() {}

    static long of(long seed, long x, long z) {
        return mix(seed + x * 0x9E3779B97F4A7C15L + z * 0xC2B2AE3D27D4EB4FL);
    }

    static long of(long seed, long x, long y, long z) {
        return of(seed + y * 0x165667B19E3779F9L, x, z);
    }

    /** A seed for one face of a planet. */
    static long onFace(long seed, int face) {
        return face == 0 ? seed : nth(seed, -face);
    }

    /** The {@code n}th of a series of unrelated values. */
    static long nth(long seed, int n) {
        return mix(seed + (n + 1) * 0xD1B54A32D192ED03L);
    }

    /** A number from 0 to {@code bound - 1}, drawn from one of the eight bytes of {@code bits}. */
    static int pick(long bits, int whichByte, int bound) {
        return (((int) (bits >>> (whichByte * Byte.SIZE)) & 0xFF) * bound) >> Byte.SIZE;
    }

    private static long mix(long bits) {
        bits = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
        bits = (bits ^ (bits >>> 32)) * 0xD6E8FEB86659FD93L;
        return bits ^ (bits >>> 32);
    }
}
