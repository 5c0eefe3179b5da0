package dev.loam.protocol;

/** The 16 bytes that give one player's state in a Crowd message, as two little-endian longs: a head and a place. */
public final class PlayerStates {
    public static final int BYTES = 2 * Long.BYTES;

    /** A coordinate is rounded down to one of this many steps of a block. */
    static final int STEPS_PER_BLOCK = 1024;

    private static final int STEP_BITS = 10;
    private static final int AXIS_BITS = 21;
    private static final long AXIS_MASK = (1L << AXIS_BITS) - 1;
    private static final double RADIANS_PER_STEP = 2 * Math.PI / 65536;

    private PlayerStates() {}

    public static long head(int playerId, Position position) {
        return playerId | (angle(position.yaw()) << 32) | (angle(position.pitch()) << 48);
    }

    public static long place(Position position) {
        BlockPos block = position.block();
        return axis(block.x(), position.fractionX())
                | (axis(block.y(), position.fractionY()) << AXIS_BITS)
                | (axis(block.z(), position.fractionZ()) << (2 * AXIS_BITS));
    }

    public static int playerId(long head) {
        return (int) head;
    }

    /** The position that a state means, given a block less than 1,024 from it on each axis. */
    public static Position position(long head, long place, BlockPos anchor) {
        float yaw = (float) ((short) (head >> 32) * RADIANS_PER_STEP);
        float pitch = (float) ((short) (head >> 48) * RADIANS_PER_STEP);
        return new Position(anchor, 0, 0, 0, yaw, pitch)
                .plus(
                        offset(place, anchor.x()),
                        offset(place >> AXIS_BITS, anchor.y()),
                        offset(place >> (2 * AXIS_BITS), anchor.z()));
    }

    private static long angle(float radians) {
        return Math.round(radians / RADIANS_PER_STEP) & 0xFFFF;
    }

    private static long axis(long block, float fraction) {
        return ((block << STEP_BITS) + (long) (fraction * STEPS_PER_BLOCK)) & AXIS_MASK;
    }

    private static double offset(long axis, long anchor) {
        int unused = Long.SIZE - AXIS_BITS;
        long steps = ((axis - (anchor << STEP_BITS)) << unused) >> unused;
        return (double) steps / STEPS_PER_BLOCK;
    }
}
