package dev.loam.server.world;

/** Roughly where a player is going, on the level. North is toward negative z. */
public enum Heading {
    EAST,
    SOUTH_EAST,
    SOUTH,
    SOUTH_WEST,
    WEST,
    NORTH_WEST,
    NORTH,
    NORTH_EAST,
    NONE;

    private static final int POINTS = 8;
    private static final double RADIANS_PER_POINT = 2 * Math.PI / POINTS;

    /** Less than this many blocks of travel says nothing of what comes next. */
    private static final double MIN_TRAVEL = 4;

    static Heading of(double dx, double dz) {
        if (Math.hypot(dx, dz) < MIN_TRAVEL) {
            return NONE;
        }
        return values()[Math.floorMod(Math.round(Math.atan2(dz, dx) / RADIANS_PER_POINT), POINTS)];
    }

    /** How far ahead an offset lies; negative if behind. */
    @SuppressWarnings("EnumOrdinal") // The points are declared in order round the compass.
    double ahead(int dx, int dz) {
        double angle = ordinal() * RADIANS_PER_POINT;
        return this == NONE ? 0 : dx * Math.cos(angle) + dz * Math.sin(angle);
    }
}
