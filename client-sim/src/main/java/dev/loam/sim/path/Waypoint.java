package dev.loam.sim.path;

/** A place on the level, and a heading in radians from +x toward +z. */
public record Waypoint(double x, double z, float yaw) {}
