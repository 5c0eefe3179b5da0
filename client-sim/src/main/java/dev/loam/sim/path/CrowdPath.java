package dev.loam.sim.path;

import java.util.Random;

/** A straight walk that bounces off the sides of a square, so that a crowd stays evenly spread. */
public final class CrowdPath {
    public static final int SIDE_BLOCKS = 256;
    public static final double BLOCKS_PER_SECOND = 5;

    private final double side;
    private final double startX;
    private final double startZ;
    private final double velocityX;
    private final double velocityZ;
    /** The heading on each of the four legs: plain, turned back on x, on z, and on both. */
    private final float[] yaws;

    public CrowdPath(long seed, int bot) {
        this(seed, bot, SIDE_BLOCKS, BLOCKS_PER_SECOND);
    }

    public CrowdPath(long seed, int bot, double sideBlocks, double blocksPerSecond) {
        Random dice = Dice.of(seed, bot, 0);
        side = sideBlocks;
        startX = dice.nextDouble() * side;
        startZ = dice.nextDouble() * side;
        double yaw = dice.nextDouble() * 2 * Math.PI;
        velocityX = StrictMath.cos(yaw) * blocksPerSecond;
        velocityZ = StrictMath.sin(yaw) * blocksPerSecond;
        yaws = new float[] {(float) yaw, (float) (Math.PI - yaw), (float) -yaw, (float) (Math.PI + yaw)};
    }

    public Waypoint at(double seconds) {
        double x = fold(startX + velocityX * seconds);
        double z = fold(startZ + velocityZ * seconds);
        return new Waypoint(Math.abs(x) - side / 2, Math.abs(z) - side / 2, yaws[(x < 0 ? 1 : 0) + (z < 0 ? 2 : 0)]);
    }

    /** Within a side of 0; negative on the way back. */
    private double fold(double distance) {
        return distance - 2 * side * Math.rint(distance / (2 * side));
    }
}
