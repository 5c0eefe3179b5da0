package dev.loam.sim.path;

/** A straight flight outward. Bots start like the seeds of a sunflower, too far apart to share any terrain. */
public final class FlyPath {
    public static final double BLOCKS_PER_SECOND = 20;

    private static final double SPACING_BLOCKS = 512;
    private static final double GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

    private final double startRadius;
    private final double blocksPerSecond;
    private final double cos;
    private final double sin;
    private final float yaw;

    public FlyPath(long seed, int bot, double blocksPerSecond) {
        double heading = (Dice.of(seed, 0, 0).nextDouble() * 2 * Math.PI + bot * GOLDEN_ANGLE) % (2 * Math.PI);
        this.blocksPerSecond = blocksPerSecond;
        startRadius = SPACING_BLOCKS * Math.sqrt(bot + 2.0);
        cos = StrictMath.cos(heading);
        sin = StrictMath.sin(heading);
        yaw = (float) heading;
    }

    public Waypoint at(double seconds) {
        double radius = startRadius + blocksPerSecond * seconds;
        return new Waypoint(radius * cos, radius * sin, yaw);
    }
}
