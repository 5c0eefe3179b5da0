package dev.loam.protocol;

import dev.loam.protocol.v1.Address;

/** The arithmetic and checks that blocks, chunks and pages share. */
final class Addresses {
    /** Three squares of this still fit a long. */
    private static final long FAR = 1L << 30;

    private Addresses() {}

    static Address of(int face, long x, long y, long z) {
        return of(face, x, y, z, 0);
    }

    static Address of(int face, long x, long y, long z, int level) {
        return Address.newBuilder()
                .setFace(face)
                .setX(x)
                .setY(y)
                .setZ(z)
                .setLevel(level)
                .build();
    }

    /** Refuses an address outside the legal space, whose units are {@code 1 << shift} blocks. */
    static void check(Address address, int shift) {
        check(address.getFace(), address.getX(), address.getY(), address.getZ(), address.getLevel(), shift);
    }

    static void check(int face, long x, long y, long z, int level, int shift) {
        if (face < 0 || face >= Planet.FACES) {
            throw new ProtocolException("face " + face + " does not exist");
        }
        if (level < 0 || level > (shift == 0 ? 0 : Protocol.MAX_LEVEL)) {
            throw new ProtocolException("level " + level + " does not exist here");
        }
        long limit = BlockPos.LIMIT >> shift;
        if (beyond(x, limit) || beyond(y, limit) || beyond(z, limit)) {
            throw new ProtocolException("a coordinate is more than 2^60 blocks from the origin");
        }
    }

    /** The squared length, or {@link Long#MAX_VALUE} where that could overflow. */
    static long lengthSquared(long dx, long dy, long dz) {
        if (beyond(dx, FAR) || beyond(dy, FAR) || beyond(dz, FAR)) {
            return Long.MAX_VALUE;
        }
        return dx * dx + dy * dy + dz * dz;
    }

    /** A record's own hash, 31x + y, collides all over a lattice. */
    static int hash(int face, long x, long y, long z) {
        long mixed = x * 0x9E3779B97F4A7C15L + y * 0xC2B2AE3D27D4EB4FL + z * 0x165667B19E3779F9L + face;
        return Long.hashCode(mixed);
    }

    /** The end of an address's name. Face 0 goes without saying. */
    static String onFace(int face) {
        return face == 0 ? "" : " on face " + face;
    }

    private static boolean beyond(long value, long limit) {
        return value < -limit || value > limit;
    }
}
