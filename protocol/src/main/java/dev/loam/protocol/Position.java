package dev.loam.protocol;

import dev.loam.protocol.v1.Pose;

/** Where a player is, as a block and a fraction of a block on each axis, and where they look, in radians. */
public record Position(BlockPos block, float fractionX, float fractionY, float fractionZ, float yaw, float pitch) {
    private static final float BELOW_ONE = Math.nextDown(1f);

    /** Throws {@link ProtocolException} for a fraction outside [0, 1) or an angle that is not finite. */
    public Position {
        if (!isFraction(fractionX) || !isFraction(fractionY) || !isFraction(fractionZ)) {
            throw new ProtocolException("a position's fractions must be at least 0 and below 1");
        }
        if (!Float.isFinite(yaw) || !Float.isFinite(pitch)) {
            throw new ProtocolException("yaw and pitch must be finite");
        }
    }

    /** The middle of a block's floor. */
    public static Position standingIn(BlockPos block) {
        return new Position(block, 0.5f, 0, 0.5f, 0, 0);
    }

    public static Position from(Pose pose) {
        return new Position(
                BlockPos.from(pose.getBlock()),
                pose.getFractionX(),
                pose.getFractionY(),
                pose.getFractionZ(),
                pose.getYaw(),
                pose.getPitch());
    }

    public Pose toWire() {
        return Pose.newBuilder()
                .setBlock(block.toWire())
                .setFractionX(fractionX)
                .setFractionY(fractionY)
                .setFractionZ(fractionZ)
                .setYaw(yaw)
                .setPitch(pitch)
                .build();
    }

    public Position plus(double dx, double dy, double dz) {
        double x = fractionX + dx;
        double y = fractionY + dy;
        double z = fractionZ + dz;
        BlockPos moved = block.plus((long) Math.floor(x), (long) Math.floor(y), (long) Math.floor(z));
        return new Position(moved, fractionOf(x), fractionOf(y), fractionOf(z), yaw, pitch);
    }

    public Position facing(float newYaw, float newPitch) {
        return new Position(block, fractionX, fractionY, fractionZ, newYaw, newPitch);
    }

    /** How far along x this is from another position. Blocks are subtracted first, so it is exact far out. */
    public double xFrom(Position other) {
        return (double) (block.x() - other.block.x()) + (fractionX - other.fractionX);
    }

    public double yFrom(Position other) {
        return (double) (block.y() - other.block.y()) + (fractionY - other.fractionY);
    }

    public double zFrom(Position other) {
        return (double) (block.z() - other.block.z()) + (fractionZ - other.fractionZ);
    }

    public double distanceTo(Position other) {
        double dx = xFrom(other);
        double dy = yFrom(other);
        double dz = zFrom(other);
        return Math.sqrt(dx * dx + dy * dy + dz * dz);
    }

    private static boolean isFraction(float value) {
        return value >= 0 && value < 1;
    }

    private static float fractionOf(double value) {
        return Math.min((float) (value - Math.floor(value)), BELOW_ONE);
    }
}
