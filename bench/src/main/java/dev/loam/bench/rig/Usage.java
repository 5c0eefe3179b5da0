package dev.loam.bench.rig;

/** Seconds on the wall, of a whole process's CPU, and of the part of that CPU that its compiler threads took. */
public record Usage(double wallSeconds, double cpuSeconds, double compilerSeconds) {
    public static final Usage NONE = new Usage(0, 0, 0);

    public Usage plus(Usage more) {
        return new Usage(
                wallSeconds + more.wallSeconds, cpuSeconds + more.cpuSeconds, compilerSeconds + more.compilerSeconds);
    }

    public Usage minus(Usage less) {
        return plus(new Usage(-less.wallSeconds, -less.cpuSeconds, -less.compilerSeconds));
    }

    public double cores() {
        return cpuSeconds / wallSeconds;
    }

    public double compilerShare() {
        return compilerSeconds / cpuSeconds;
    }
}
