package dev.loam.sim;

import dev.loam.protocol.Position;
import dev.loam.sim.path.Waypoint;
import java.util.function.DoubleFunction;

/** A path, laid in the world around an origin. */
record Route(Position origin, DoubleFunction<Waypoint> path) {
    static Position place(Position origin, Waypoint point) {
        return origin.plus(point.x(), 0, point.z()).facing(point.yaw(), 0);
    }

    Position at(int millis) {
        return place(origin, path.apply(millis / 1e3));
    }
}
