package dev.loam.bench.interfaces;

import dev.loam.bench.loam.Site;
import dev.loam.bench.rig.TerrainFile;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs each part at both sizes, on a world into which the {@link Building}s have been imported. */
public final class Interfaces {
    public enum Part {
        PLAYERS,
        RUNNING,
        STOPPED,
        CLUSTER
    }

    private Interfaces() {}

    public static void run(Site site, List<Part> parts, Timings timings) throws IOException {
        if (parts.contains(Part.PLAYERS)) {
            Players.warmUpClient(site.in("warm-up"));
        }
        for (int scale : new int[] {1, 10}) {
            Stopwatch watch = new Stopwatch(timings, scale, site.in("built" + scale), null);
            importBuildings(watch);
            for (Part part : parts) {
                System.err.println(part + " at " + scale + " times the usual size");
                try {
                    switch (part) {
                        case PLAYERS -> Players.time(watch);
                        case RUNNING -> Running.time(watch);
                        case STOPPED -> Stopped.time(watch);
                        case CLUSTER -> Cluster.time(watch);
                    }
                } catch (RuntimeException | IOException e) {
                    timings.fail(part + " at " + scale + " times the usual size: " + e);
                }
            }
        }
    }

    private static void importBuildings(Stopwatch watch) throws IOException {
        for (Building building : Building.values()) {
            new TerrainFile(watch.site().file("built.gz"), watch.site().file("built.txt"))
                    .write(building, building.plot(watch.scale()), UnaryOperator.identity());
            Timings.Size size = building.size(watch);
            watch.command("import", "built.gz --blocks built.txt", size, "Imported " + size.count() + " ");
        }
    }
}
