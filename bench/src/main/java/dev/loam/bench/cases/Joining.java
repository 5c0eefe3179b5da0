package dev.loam.bench.cases;

import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Receipts.Totals;
import dev.loam.bench.rig.Server.Counters;
import dev.loam.bench.rig.Usage;
import dev.loam.protocol.Position;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Cases in which waves of bots log in, wait for whole views, and leave. */
final class Joining {
    static final int WAVE_BOTS = 5;
    private static final int WARM_WAVE_BOTS = 100;
    private static final int DISK_WARM_UP_WAVES = 2;

    /** The window of a wave runs from its first connection to its last whole view. */
    record Waves(
            Usage window, Usage withLeaving, Totals terrain, long bytes, Counters counters, List<Double> seconds) {}

    private Joining() {}

    static void cold(Stage stage, Figures figures) throws IOException {
        warmUpOnNewTerrain(stage, figures);
        Waves waves =
                measure(stage, figures, stage.effort.coldWaves(), n -> Places.wave(Places.COLD::at, n, WAVE_BOTS));
        requireLoads(waves, waves.counters.generated(), "generated");
    }

    static void oneByOne(Stage stage, Figures figures) throws IOException {
        warmUpOnNewTerrain(stage, figures);
        Waves waves = measure(stage, figures, stage.effort.singleJoins(), n -> List.of(Places.JOIN.at(n)));
        requireLoads(waves, waves.counters.generated(), "generated");
        List<Double> seconds = waves.seconds.stream().sorted().toList();
        figures.put("median_seconds_to_whole_view", seconds.get(seconds.size() / 2))
                .put("max_seconds_to_whole_view", seconds.getLast())
                .put("voxels_per_second", waves.terrain.voxels() / waves.window.wallSeconds());
    }

    static void warm(Stage stage, Figures figures) throws IOException {
        List<Position> places = Places.wave(bot -> Places.WARM.at(bot % WAVE_BOTS), 0, WARM_WAVE_BOTS);
        try (Group keepers = new Group(stage, WARM_WAVE_BOTS, WAVE_BOTS)) {
            keepers.join(places.subList(0, WAVE_BOTS), Places.VIEW_BLOCKS);
            // Nothing loads or unloads, so there is no need to rest between the waves.
            stage.warmUp(figures, _ -> joinAndLeave(stage, places));
            stage.rest();
            Waves waves = measure(stage, figures, stage.effort.warmWaves(), _ -> places);
            long loads = waves.counters.generated() + waves.counters.read();
            BenchFailure.require(loads == 0, "the terrain was not resident: %d pieces were loaded", loads);
            keepers.receipts.requireNoFailure();
        }
    }

    /** What is measured has not been read since the restart, so no cache of the server's own can have it. */
    static void disk(Stage stage, Figures figures) throws IOException {
        IntFunction<List<Position>> wave = n -> Places.wave(index -> Places.stored(stage.effort, index), n, WAVE_BOTS);
        stage.warmUp(figures, n -> visit(stage, wave.apply(n % DISK_WARM_UP_WAVES)));
        Waves waves = measure(stage, figures, stage.effort.diskWaves(), n -> wave.apply(DISK_WARM_UP_WAVES + n));
        requireLoads(waves, waves.counters.read(), "read from disk");
    }

    /** Once in the life of a server is enough. */
    static void warmUpOnNewTerrain(Stage stage, Figures figures) throws IOException {
        if (!stage.hasGenerated) {
            stage.hasGenerated = true;
            stage.warmUp(figures, n -> visit(stage, Places.wave(Places.WARM_UP::at, n, WAVE_BOTS)));
        }
    }

    private static void visit(Stage stage, List<Position> places) throws IOException {
        joinAndLeave(stage, places);
        stage.rest();
    }

    static void joinAndLeave(Stage stage, List<Position> places) throws IOException {
        try (Group group = new Group(stage, 0, places.size())) {
            group.join(places, Places.VIEW_BLOCKS);
        }
    }

    static Waves measure(Stage stage, Figures figures, int count, IntFunction<List<Position>> places)
            throws IOException {
        stage.beginMeasuring();
        Usage window = Usage.NONE;
        Usage withLeaving = Usage.NONE;
        Totals terrain = Totals.NONE;
        long bytes = 0;
        List<Double> seconds = new ArrayList<>();
        Counters countersBefore = stage.server.counters();
        for (int wave = 0; wave < count; wave++) {
            List<Position> starts = places.apply(wave);
            Group group = new Group(stage, 0, starts.size());
            Usage before = stage.usage();
            try (group) {
                seconds.add(group.join(starts, Places.VIEW_BLOCKS));
                window = window.plus(stage.usage().minus(before));
                bytes += group.bytesReceived();
            }
            stage.rest();
            withLeaving = withLeaving.plus(stage.usage().minus(before));
            terrain = terrain.plus(group.receipts.count(stage.terrain));
        }
        Counters counters = stage.server.counters().minus(countersBefore);
        Waves waves = new Waves(window, withLeaving, terrain, bytes, counters, seconds);
        report(waves, figures);
        return waves;
    }

    private static void report(Waves waves, Figures figures) {
        Totals terrain = waves.terrain;
        double cpuSeconds = waves.window.cpuSeconds();
        figures.put(waves.window)
                .put("cpu_seconds_with_leaving", waves.withLeaving.cpuSeconds())
                .put("voxels", terrain.voxels())
                .put("pieces", terrain.pieces())
                .put("voxels_per_cpu_second", terrain.voxels() / cpuSeconds)
                .put(
                        "voxels_per_cpu_second_less_compiling",
                        terrain.voxels() / (cpuSeconds - waves.window.compilerSeconds()))
                .put("pieces_per_cpu_second", terrain.pieces() / cpuSeconds)
                .put("wire_bytes", waves.bytes)
                .put("wire_bytes_per_voxel", (double) waves.bytes / terrain.voxels());
        if (terrain.nonUniformChunks() > 0) {
            figures.put("non_uniform_chunks", terrain.nonUniformChunks())
                    .put("non_uniform_chunks_per_cpu_second", terrain.nonUniformChunks() / cpuSeconds)
                    .put("wire_bytes_per_non_uniform_chunk", (double) waves.bytes / terrain.nonUniformChunks());
        }
        BenchFailure.require(terrain.voxels() > 0, "nothing but air was delivered");
    }

    private static void requireLoads(Waves waves, long loads, String how) {
        BenchFailure.require(
                loads >= waves.terrain.places(),
                "%d pieces were delivered, but only %d were %s",
                waves.terrain.places(),
                loads,
                how);
    }
}
