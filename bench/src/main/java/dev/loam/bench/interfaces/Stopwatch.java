package dev.loam.bench.interfaces;

import dev.loam.bench.interfaces.Timings.Cost;
import dev.loam.bench.interfaces.Timings.Size;
import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.loam.Site;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.CpuClock;
import dev.loam.bench.rig.Usage;
import dev.loam.bench.rig.Waits;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Times work on one data folder, and on its server if that runs. Work that fails is reported and gets no figure.
 *
 * @param scale 1 or 10
 */
record Stopwatch(
        Timings timings, int scale, Site site, @Nullable LoamServer server) {
    /** How often quick work is done after its first time. */
    static final int REPEATS = 5;

    /** It throws unless it has succeeded. Repeats are numbered from 1, and the first time is 0. */
    interface Work {
        void run(int number) throws IOException;
    }

    static void requireMatch(String answer, String regex) {
        BenchFailure.require(
                Pattern.compile(regex).matcher(answer).find(), "the answer lacks /%s/: %.200s", regex, answer);
    }

    Stopwatch on(Site other) {
        return new Stopwatch(timings, scale, other, null);
    }

    Stopwatch on(LoamServer running) {
        return new Stopwatch(timings, scale, running.site(), running);
    }

    Size size(long usual, String unit) {
        return new Size(usual * scale, unit);
    }

    /** Runs {@code loam NAME ARGUMENTS}, whose output must hold a match of {@code expected}. */
    void command(String name, String arguments, Size size, String expected) {
        String line = ("loam " + name + " " + arguments).strip();
        once("loam " + name, size, _ -> requireMatch(site.run(line), expected));
    }

    /** Times a start until the server is ready. */
    LoamServer serve(String name, Size size, String... settings) throws IOException {
        LoamServer started = site.serve(settings);
        timings.add(
                name,
                size,
                scale,
                cost(null, started.jvm().readySeconds(), 0, started.jvm().usage(), 1));
        return started;
    }

    void once(String name, Size size, Work work) {
        time(name, size, 0, work);
    }

    void repeat(String name, Size size, Work work) {
        time(name, size, REPEATS, work);
    }

    private void time(String name, Size size, int repeats, Work work) {
        try {
            Double firstMs = repeats == 0 ? null : 1e3 * secondsOf(work, 0);
            double[] seconds = new double[Math.max(1, repeats)];
            long self = ProcessHandle.current().pid();
            double reapedBefore = CpuClock.reapedSeconds(self);
            Usage before = server == null ? Usage.NONE : server.jvm().usage();
            for (int i = 0; i < seconds.length; i++) {
                seconds[i] = secondsOf(work, i + 1);
            }
            Usage used = server == null ? null : server.jvm().usage().minus(before);
            double reaped = CpuClock.reapedSeconds(self) - reapedBefore;
            Arrays.sort(seconds);
            timings.add(name, size, scale, cost(firstMs, seconds[seconds.length / 2], reaped, used, seconds.length));
        } catch (BenchFailure | IOException e) {
            timings.fail(name + ", with " + size.count() + " " + size.unit() + ": " + e);
        }
    }

    private static double secondsOf(Work work, int number) throws IOException {
        long startNanos = System.nanoTime();
        work.run(number);
        return Waits.secondsSince(startNanos);
    }

    private static Cost cost(@Nullable Double firstMs, double wall, double command, @Nullable Usage server, int times) {
        return new Cost(
                firstMs,
                1e3 * wall,
                command == 0 ? null : 1e3 * command / times,
                server == null ? null : 1e3 * server.cpuSeconds() / times,
                server == null ? null : 1e3 * server.compilerSeconds() / times);
    }
}
