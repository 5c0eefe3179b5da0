package dev.loam.bench.rig;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What one run gives to both contenders.
 *
 * @param project the root of the checkout
 * @param scratch a folder for worlds, which goes when the run ends
 * @param logs a folder for the output of each process, which stays
 * @param tileCopies how many copies of the tile a stored world has along x and along z, from the origin up
 */
public record Workshop(Path project, Path scratch, Path logs, List<String> jvmOptions, Tile tile, int tileCopies) {

    public Path log(String name) {
        return logs.resolve(name + ".log");
    }

    /** The options that a server gets beside its own. */
    public List<String> jvmOptions(Setup setup) {
        List<String> options = new ArrayList<>(jvmOptions);
        if (setup.isWeighed()) {
            options.add("-XX:NativeMemoryTracking=summary");
        }
        return options;
    }

    public Terrain terrain(Setup setup) {
        return setup.isStored() ? tile : Terrain.generated(setup.generator());
    }
}
