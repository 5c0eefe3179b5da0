package dev.loam.bench;

import java.util.List;

/** One figure of one case, compared so that above 1 means that Loam is better. */
record Ratio(String name, String caseName, String figure, boolean moreIsBetter, String label) {
    static final List<Ratio> MAIN = List.of(
            new Ratio("cold", "cold", "voxels_per_cpu_second", true, "Generate and send, per CPU-second"),
            new Ratio("warm", "warm", "voxels_per_cpu_second", true, "Send resident terrain, per CPU-second"),
            new Ratio("disk", "disk", "voxels_per_cpu_second", true, "Read and send, per CPU-second"),
            new Ratio("memory", "memory", "bytes_per_voxel", false, "Memory per voxel"),
            new Ratio("join", "join", "median_seconds_to_whole_view", false, "Time to a whole view"),
            new Ratio("crowd_cpu", "crowd", "cores", false, "CPU for a crowd of 1,000"),
            new Ratio("fly_cpu", "fly", "cores", false, "CPU for 25 fliers"),
            new Ratio("wire", "cold", "wire_bytes_per_voxel", false, "Bytes on the wire per voxel"));

    /** Other ways to look at the same runs. Minestom's square view holds more terrain than Loam's sphere. */
    static final List<Ratio> OTHER = List.of(
            new Ratio("join_per_voxel", "join", "voxels_per_second", true, "Time to a whole view, per voxel"),
            new Ratio("fly_cpu_per_voxel", "fly", "voxels_per_cpu_second", true, "CPU for 25 fliers, per voxel"),
            lessCompiling("cold"),
            lessCompiling("warm"),
            lessCompiling("disk"),
            new Ratio("stored_memory", "stored_memory", "bytes_per_voxel", false, "Memory per stored voxel"));

    private static Ratio lessCompiling(String caseName) {
        return new Ratio(
                caseName + "_less_compiling",
                caseName,
                "voxels_per_cpu_second_less_compiling",
                true,
                "Without the CPU of the JVM's compilers");
    }

    double of(double loam, double minestom) {
        return moreIsBetter ? loam / minestom : minestom / loam;
    }
}
