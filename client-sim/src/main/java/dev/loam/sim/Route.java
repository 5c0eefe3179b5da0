package dev.loam.sim;

import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.sim.path.Waypoint;
import java.util.function.DoubleFunction;

/** A path, laid in the world around an origin. */
record Route(Geometry geometry, Position origin, DoubleFunction<Waypoint> path) {
    private static final double HAIR_BLOCKS = 0.01;

    /** It may be off the origin's face. */
    static Position place(Position origin, Waypoint point) {
        return origin.plus(point.x(), 0, point.z()).facing(point.yaw(), 0);
    }

    /** As if the world were flat. */
    Position unfolded(int millis) {
        return place(origin, path.apply(millis / 1e3));
    }

    /** There is no land past a planet's corner, so there the route follows the edge that closes the gap. */
    Position at(int millis) {
        Position at = unfolded(millis);
        if (geometry instanceof Planet planet) {
            double x = beyond(planet, (double) at.block().x() + at.fractionX());
            double z = beyond(planet, (double) at.block().z() + at.fractionZ());
            return planet.wrap(Math.abs(x) < Math.abs(z) ? at.plus(-x, 0, 0) : at.plus(0, 0, -z));
        }
        return at;
    }

    private static double beyond(Planet planet, double coordinate) {
        double last = (double) planet.faceMax() + 1 - HAIR_BLOCKS;
        return coordinate - Math.max((double) planet.faceMin() + HAIR_BLOCKS, Math.min(coordinate, last));
    }
}
