package dev.loam.sim.report;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.Json;
import dev.loam.sim.report.Tally.Count;
import dev.loam.sim.report.Tally.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Turns a tally into a timeline as the run goes, and into JSON at its end. Owned by the main thread. */
public final class Report {
    /** A long run keeps every second point, then every fourth, and so on. */
    private static final int MAX_POINTS = 4096;

    private record Percentiles(double p50, double p99, double max, long count) {}

    private final String scenario;
    private final long seed;
    private final Tally tally;
    private final Map<Timing, Histogram> totals = new EnumMap<>(Timing.class);
    private final Map<Count, Long> lastCounts = new EnumMap<>(Count.class);
    private final List<Second> timeline = new ArrayList<>();
    private long samples;
    private int samplesPerPoint = 1;
    private double seconds;
    private long bytes;

    public Report(String scenario, long seed, Tally tally) {
        this.scenario = scenario;
        this.seed = seed;
        this.tally = tally;
    }

    public Second sample(double nowSeconds, int botsOnline, long bytesReceived) {
        double span = nowSeconds - seconds;
        long sampled = growth(Count.NEAR_CHUNKS_SAMPLED);
        long missing = growth(Count.NEAR_CHUNKS_MISSING);
        Second second = new Second(
                round(nowSeconds),
                botsOnline,
                round(ratio(growth(Count.CHUNKS_RECEIVED), span)),
                round(ratio(bytesReceived - bytes, span) / 1e6),
                round(ratio(growth(Count.CHANGES_ACKED), span)),
                sampled == 0 ? null : Double.valueOf((double) missing / sampled),
                take(Timing.VIEW_COMPLETE, 99),
                take(Timing.EDIT_ACK, 99),
                take(Timing.PING, 99),
                take(Timing.CROWD_GAP, 100),
                take(Timing.SIM_LAG, 99));
        take(Timing.RECONNECT, 100);
        seconds = nowSeconds;
        bytes = bytesReceived;
        if (samples++ % samplesPerPoint == 0) {
            timeline.add(second);
        }
        if (timeline.size() == MAX_POINTS) {
            for (int i = 0; i < MAX_POINTS / 2; i++) {
                timeline.set(i, timeline.get(2 * i));
            }
            timeline.subList(MAX_POINTS / 2, MAX_POINTS).clear();
            samplesPerPoint *= 2;
        }
        return second;
    }

    /** The run up to the last sample. It has passed if it has no problems, of which a missed threshold is one. */
    public JsonObject toJson(List<Threshold> thresholds) {
        JsonObject json = new JsonObject();
        json.addProperty("scenario", scenario);
        json.addProperty("seed", seed);
        json.addProperty("seconds", round(seconds));
        for (Count count : Count.values()) {
            json.addProperty(key(count), tally.get(count));
        }
        json.addProperty("bytes_received", bytes);
        json.addProperty("missing_chunk_fraction", ratio(tally.get(Count.NEAR_CHUNKS_MISSING), (double)
                tally.get(Count.NEAR_CHUNKS_SAMPLED)));
        json.addProperty("chunks_per_second", round(ratio(tally.get(Count.CHUNKS_RECEIVED), seconds)));
        json.addProperty("changes_per_second", round(ratio(tally.get(Count.CHANGES_ACKED), seconds)));
        json.addProperty(
                "crowd_messages_per_second",
                round(ratio(tally.get(Count.CROWD_MESSAGES), tally.get(Count.CROWD_WATCHED_MS) / 1e3)));
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        json.addProperty("sim_cpu_seconds", cpu.toMillis() / 1e3);
        for (Timing timing : Timing.values()) {
            Histogram all = total(timing);
            json.add(
                    key(timing) + "_ms",
                    Json.GSON.toJsonTree(
                            new Percentiles(millis(all, 50), millis(all, 99), millis(all, 100), all.getTotalCount())));
        }
        json.add("disconnect_reasons", Json.GSON.toJsonTree(tally.disconnects()));
        json.add("refusal_reasons", Json.GSON.toJsonTree(tally.refusals()));
        List<String> problems = new ArrayList<>(tally.problems());
        thresholds.forEach(threshold -> threshold.missedBy(json).ifPresent(problems::add));
        json.addProperty("passed", problems.isEmpty());
        json.add("problems", Json.GSON.toJsonTree(problems));
        json.add("timeline", Json.GSON.toJsonTree(timeline));
        return json;
    }

    private long growth(Count count) {
        long now = tally.get(count);
        Long before = lastCounts.put(count, now);
        return before == null ? now : now - before;
    }

    private @Nullable Double take(Timing timing, double percentile) {
        Histogram lately = tally.take(timing);
        total(timing).add(lately);
        return lately.getTotalCount() == 0 ? null : Double.valueOf(millis(lately, percentile));
    }

    private Histogram total(Timing timing) {
        return totals.computeIfAbsent(timing, unused -> Tally.newHistogram());
    }

    private static double millis(Histogram micros, double percentile) {
        return micros.getValueAtPercentile(percentile) / 1e3;
    }

    private static double ratio(long amount, double of) {
        return of <= 0 ? 0 : amount / of;
    }

    private static double round(double value) {
        return Math.round(value * 1e3) / 1e3;
    }

    private static String key(Enum<?> name) {
        return name.name().toLowerCase(Locale.ROOT);
    }
}
