package dev.loam.bench.cases;

import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.loam.Metrics;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Usage;
import dev.loam.bench.rig.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Cases for Loam alone, on its defaults. One fails if its bots did not play or found a fault, not if it is slow. */
final class Alone {
    private static final String TICKS = "loam_tick_seconds";
    private static final int RAMP_SECONDS = 10;

    /** Keeps the bots going past the window, even if their logins took longer than the ramp. */
    private static final int SPARE_SECONDS = 5;

    /** A plot of a builder lies in 27 chunks. Each bot stays below the default limit on messages a second. */
    private static final int BUILDERS = 64;

    private static final int CHANGES_PER_BUILDER_SECOND = 1700;
    private static final int PLAYING_DURING_LOGINS = 200;

    /** In columns of 24 chunks: the least radii that hold 10,000 and 1,000,000 chunks. */
    private static final int SMALL_RADIUS = 12;

    private static final int LARGE_RADIUS = 116;

    private Alone() {}

    static void crowd(Stage stage, Figures figures, int bots) throws IOException {
        Sim.Result result = play(stage, figures, "crowd", bots);
        figures.put("ping_p99_ms", result.p99("ping_ms"))
                .put("ping_p99_ms_in_worst_steady_second", worst(stage, result, "ping_p99_ms"));
        result.requirePassed();
    }

    static void fliers(Stage stage, Figures figures) throws IOException {
        Sim.Result result = play(stage, figures, "fly", 150);
        figures.put("missing_chunk_fraction", result.number("missing_chunk_fraction"))
                .put("missing_chunk_fraction_in_worst_steady_second", worst(stage, result, "missing_chunk_fraction"));
        result.requirePassed();
    }

    static void edits(Stage stage, Figures figures, int batch) throws IOException {
        Sim.Result result =
                play(stage, figures, "build --rate " + CHANGES_PER_BUILDER_SECOND + " --batch " + batch, BUILDERS);
        int from = steadyFrom(stage);
        figures.put("changes_per_edit", batch)
                .put("changes_offered_per_second", BUILDERS * CHANGES_PER_BUILDER_SECOND)
                .put(
                        "durable_changes_per_second",
                        result.seconds("changes_per_second", from, from + stage.effort.windowSeconds())
                                .average()
                                .orElse(0))
                .put("edits_refused", (long) result.number("edits_refused"))
                .put("ack_p99_ms", result.p99("edit_ack_ms"))
                .put("ack_p99_ms_in_worst_steady_second", worst(stage, result, "edit_ack_p99_ms"));
        BenchFailure.require(figures.get("durable_changes_per_second") > 0, "no edit was acknowledged in the window");
        result.requirePassed();
    }

    /** The window opens at the last reading before the first of the logins, and closes when all have whole views. */
    static void logins(Stage stage, Figures figures) throws IOException {
        LoamServer server = stage.loam();
        int seconds = stage.effort.warmUpSeconds() + stage.effort.windowSeconds() + SPARE_SECONDS;
        try (Sim playing = new Sim(server, "crowd --bots " + PLAYING_DURING_LOGINS + " --seconds " + seconds)) {
            playing.awaitPlayers(PLAYING_DURING_LOGINS);
            Waits.sleep(Duration.ofSeconds(stage.effort.warmUpSeconds()));
            stage.beginMeasuring();
            try (Sim joining = new Sim(server, "join --bots 1000 --prefix late")) {
                Metrics before = server.metrics();
                // loam-sim sends one scout ahead.
                for (Metrics now = before;
                        joining.isRunning() && now.sum("loam_players") <= PLAYING_DURING_LOGINS + 1;
                        now = server.metrics()) {
                    before = now;
                    Waits.sleep(Duration.ofMillis(50));
                }
                Sim.Result joined = joining.finish();
                Metrics during = server.metrics().minus(before);
                BenchFailure.require(playing.isRunning(), "the logins outlasted those who were playing");
                putTicks(figures, "", during);
                figures.put("ticks", (long) during.sum(TICKS + "_count"))
                        .put("views_completed", (long) joined.number("views_completed"))
                        .put("view_p99_ms", joined.p99("view_complete_ms"));
                joined.requirePassed();
            }
            Sim.Result played = playing.finish();
            figures.put("players_ping_p99_ms", played.p99("ping_ms"));
            played.requirePassed();
        }
    }

    /** One joiner at a time against one teleporter: with a fair share, a view takes twice as long. */
    static void teleporter(Stage stage, Figures figures) throws IOException {
        Joining.warmUpOnNewTerrain(stage, figures);
        double alone = microsPerChunk(stage, Places.JOIN);
        try (Sim sim = new Sim(stage.loam(), "teleport --bots 1 --seconds 120")) {
            sim.awaitPlayers(1);
            Waits.sleep(Duration.ofSeconds(SPARE_SECONDS));
            double beside = microsPerChunk(stage, Places.BESIDE_TELEPORTER);
            BenchFailure.require(sim.isRunning(), "the teleporter stopped early");
            figures.put("view_micros_per_non_uniform_chunk_alone", alone)
                    .put("view_micros_per_non_uniform_chunk_beside", beside)
                    .put("slowdown", beside / alone)
                    .put("fair_slowdown", 2);
        }
    }

    static void idle(Stage stage, Figures figures) throws IOException {
        // The first scrape loads JMX, and the compiling that follows is no part of idling.
        var _ = stage.loam().metrics();
        Waits.sleep(Duration.ofSeconds(stage.effort.warmUpSeconds()));
        watchIdle(stage, figures, "empty_");
        hold(stage, SMALL_RADIUS, 10_000);
        watchIdle(stage, figures, "small_");
        hold(stage, LARGE_RADIUS, 1_000_000);
        watchIdle(stage, figures, "large_");
        figures.put("peak_resident_bytes", stage.server.jvm().peakResidentBytes());
    }

    private static Sim.Result play(Stage stage, Figures figures, String scenario, int bots) throws IOException {
        LoamServer server = stage.loam();
        int seconds = steadyFrom(stage) + stage.effort.windowSeconds() + SPARE_SECONDS;
        String line = scenario + " --bots " + bots + " --ramp " + RAMP_SECONDS + " --seconds " + seconds;
        try (Sim sim = new Sim(server, line)) {
            sim.awaitPlayers(bots);
            Waits.sleep(Duration.ofSeconds(stage.effort.warmUpSeconds()));
            stage.beginMeasuring();
            Metrics first = server.metrics();
            Usage before = stage.usage();
            Waits.sleep(Duration.ofSeconds(stage.effort.windowSeconds()));
            Metrics last = server.metrics();
            Usage usage = stage.usage().minus(before);
            figures.put(usage)
                    .put("players", (long) last.sum("loam_players"))
                    .put("ticks_per_second", last.minus(first).sum("loam_ticks_total") / usage.wallSeconds())
                    .put("dirty_chunks", (long) last.sum("loam_chunks_dirty"));
            putTicks(figures, "", last.minus(first));
            Sim.Result result = sim.finish();
            figures.put("peak_resident_bytes", server.jvm().peakResidentBytes())
                    .put("bots_cores", result.number("sim_cpu_seconds") / result.number("seconds"));
            double missed = result.number("sim_ticks_missed");
            figures.put("bots_ticks_missed_fraction", missed / (missed + result.number("sim_ticks")));
            BenchFailure.require(result.number("bots_too_late") == 0, "some bots never got to play");
            BenchFailure.require(last.sum("loam_players") >= bots, "the bots did not stay for the whole window");
            return result;
        }
    }

    private static double microsPerChunk(Stage stage, Places row) throws IOException {
        Joining.Waves waves =
                Joining.measure(stage, new Figures(), stage.effort.singleJoins(), n -> List.of(row.at(n)));
        return waves.window().wallSeconds() * 1e6 / waves.terrain().nonUniformChunks();
    }

    private static void hold(Stage stage, int radius, int chunks) throws IOException {
        LoamServer server = stage.loam();
        server.site().run("loam ticket add 0 0 --owner bench --transient --radius " + radius);
        Duration second = Duration.ofSeconds(1);
        Waits.until(
                () -> {
                    double resident = server.metrics().sum("loam_chunks_resident");
                    Waits.sleep(second);
                    return resident >= chunks && server.metrics().sum("loam_chunks_resident") == resident;
                },
                second,
                chunks + " resident chunks");
        Waits.sleep(Duration.ofSeconds(SPARE_SECONDS));
    }

    private static void watchIdle(Stage stage, Figures figures, String prefix) throws IOException {
        Metrics first = stage.loam().metrics();
        Usage before = stage.usage();
        Waits.sleep(Duration.ofSeconds(stage.effort.windowSeconds()));
        figures.put(prefix + "cores", stage.usage().minus(before).cores());
        Metrics last = stage.loam().metrics();
        figures.put(prefix + "resident_chunks", (long) last.sum("loam_chunks_resident"));
        putTicks(figures, prefix, last.minus(first));
    }

    private static void putTicks(Figures figures, String prefix, Metrics during) {
        figures.put(prefix + "tick_mean_ms", 1e3 * during.sum(TICKS + "_sum") / during.sum(TICKS + "_count"))
                .put(prefix + "tick_p99_at_most_ms", 1e3 * during.quantileBound(TICKS, 0.99));
    }

    private static double worst(Stage stage, Sim.Result result, String key) {
        int from = steadyFrom(stage);
        return result.seconds(key, from, from + stage.effort.windowSeconds())
                .max()
                .orElse(Double.NaN);
    }

    private static int steadyFrom(Stage stage) {
        return RAMP_SECONDS + stage.effort.warmUpSeconds();
    }
}
