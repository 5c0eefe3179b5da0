package dev.loam.bench.cases;

import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Server;
import dev.loam.bench.rig.Setup;
import dev.loam.bench.rig.Terrain;
import dev.loam.bench.rig.Usage;
import dev.loam.bench.rig.Waits;
import dev.loam.bench.rig.Workshop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A running server, and what a case needs in order to drive it. Owned by the main thread. */
public final class Stage implements AutoCloseable {
    /** A server is warm once its compilers have taken less than this share of its CPU for a whole slice. */
    private static final double WARM_COMPILER_SHARE = 0.03;

    private static final double SLICE_SECONDS = 3;
    private static final double RESTING_CORES = 0.15;
    private static final Duration REST_STEP = Duration.ofMillis(150);
    private static final int MAX_REST_STEPS = 20;

    /** One round of a warm-up. */
    interface Round {
        void run(int number) throws IOException;
    }

    final Server server;
    final Terrain terrain;
    final Effort effort;
    final Workshop workshop;
    private final @Nullable Path profiler;
    boolean hasGenerated;
    private boolean profiling;

    public Stage(Server server, Setup setup, Workshop workshop, Effort effort, @Nullable Path profiler) {
        this.server = server;
        this.workshop = workshop;
        this.effort = effort;
        this.profiler = profiler;
        terrain = workshop.terrain(setup);
    }

    /** The profile, if one was asked for, is written to {@code profile}. */
    public void run(Case work, Figures figures, Path profile) throws IOException {
        figures.put("seconds_to_ready", server.jvm().readySeconds());
        work.work().run(this, figures);
        if (profiling) {
            profiling = false;
            tellProfiler("stop,collapsed,file=" + profile);
        }
        rest();
    }

    @Override
    public void close() {
        server.jvm().close();
    }

    /** For the cases that only Loam does. */
    LoamServer loam() {
        return (LoamServer) server;
    }

    Usage usage() throws IOException {
        return server.jvm().usage();
    }

    /** A case calls this between its warm-up and its measurement. */
    void beginMeasuring() throws IOException {
        if (profiler != null && !profiling) {
            tellProfiler("start,event=itimer,interval=2ms");
            profiling = true;
        }
    }

    /** Repeats the round until the server's compilers are done, or the time is up. */
    void warmUp(Figures figures, Round round) throws IOException {
        long startNanos = System.nanoTime();
        Usage sliceStart = usage();
        int rounds = 0;
        while (Waits.secondsSince(startNanos) < effort.warmUpSeconds()) {
            // Reading counters runs code of its own, which would undo compiled code if the window saw it first.
            var _ = server.counters();
            round.run(rounds++);
            Usage slice = usage().minus(sliceStart);
            if (slice.wallSeconds() >= SLICE_SECONDS) {
                if (slice.compilerShare() < WARM_COMPILER_SHARE) {
                    break;
                }
                sliceStart = usage();
            }
        }
        figures.put("warm_up_seconds", Waits.secondsSince(startNanos));
    }

    /** Waits until the server has finished with those who have left. */
    void rest() throws IOException {
        for (int step = 0; step < MAX_REST_STEPS; step++) {
            Usage before = usage();
            Waits.sleep(REST_STEP);
            Usage used = usage().minus(before);
            if (used.cores() * (1 - used.compilerShare()) < RESTING_CORES) {
                return;
            }
        }
    }

    private void tellProfiler(String command) throws IOException {
        String answer = server.jvm().jcmd("JVMTI.agent_load", String.valueOf(profiler), '"' + command + '"');
        BenchFailure.require(answer.contains("return code: 0"), "the profiler refused '%s': %s", command, answer);
    }
}
