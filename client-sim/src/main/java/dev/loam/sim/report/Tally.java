package dev.loam.sim.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Everything that the bots count and time. Any thread may add; one thread takes the timings. */
public final class Tally {
    private static final int MAX_PROBLEMS = 20;
    private static final int DIGITS = 3;

    /** In lower case, these are keys of the report. */
    public enum Count {
        BOTS_CONNECTED,
        BOTS_TOO_LATE,
        DISCONNECTS,
        UNEXPECTED_DISCONNECTS,
        RECONNECTS,
        MISMATCHES,
        VIEWS_COMPLETED,
        VIEWS_CHECKED,
        HORIZONS_CHECKED,
        CHUNKS_RECEIVED,
        TILES_RECEIVED,
        CHUNKS_FROM_CACHE,
        CHUNKS_DECODED,
        CHUNKS_UNAVAILABLE,
        NEAR_CHUNKS_SAMPLED,
        NEAR_CHUNKS_MISSING,
        DELTAS_RECEIVED,
        MOVES_SENT,
        CORRECTIONS,
        EDITS_SENT,
        EDITS_ACKED,
        CHANGES_ACKED,
        EDITS_REFUSED,
        EDITS_VERIFIED,
        CROWD_MESSAGES,
        CROWD_WATCHED_MS,
        CROWD_NEAREST_DUE,
        CROWD_NEAREST_SKIPPED,
        CROWD_FINAL_POSITIONS,
        SIM_TICKS,
        SIM_TICKS_MISSED
    }

    /** In lower case and with "_ms", these are keys of the report. */
    public enum Timing {
        VIEW_COMPLETE,
        EDIT_ACK,
        PING,
        RECONNECT,
        CROWD_GAP,
        SIM_LAG
    }

    private final Map<Timing, Recorder> recorders = new EnumMap<>(Timing.class);
    private final Map<String, Long> refusals = new TreeMap<>();
    private final Map<String, Long> disconnects = new TreeMap<>();
    private final List<String> problems = new ArrayList<>();
    private final Map<Count, LongAdder> adders = new EnumMap<>(Count.class);

    public Tally() {
        for (Count count : Count.values()) {
            adders.put(count, new LongAdder());
        }
        for (Timing timing : Timing.values()) {
            recorders.put(timing, new Recorder(DIGITS));
        }
    }

    public void add(Count count, long amount) {
        requireNonNull(adders.get(count)).add(amount);
    }

    public long get(Count count) {
        return requireNonNull(adders.get(count)).sum();
    }

    public void time(Timing timing, long nanos) {
        requireNonNull(recorders.get(timing)).recordValue(TimeUnit.NANOSECONDS.toMicros(Math.max(0, nanos)));
    }

    public synchronized void refused(String reason) {
        add(Count.EDITS_REFUSED, 1);
        refusals.merge(reason, 1L, Long::sum);
    }

    public synchronized void disconnected(String reason) {
        add(Count.DISCONNECTS, 1);
        disconnects.merge(reason, 1L, Long::sum);
    }

    public void mismatch(String what) {
        add(Count.MISMATCHES, 1);
        problem(what);
    }

    /** Fails the run. The first few are kept, with no control characters, since a server's text may be in them. */
    public synchronized void problem(String what) {
        if (problems.size() < MAX_PROBLEMS) {
            problems.add(what.replaceAll("\\p{Cc}", " ").replaceFirst("^(.{400}).+", "$1..."));
        }
    }

    synchronized List<String> problems() {
        return List.copyOf(problems);
    }

    synchronized Map<String, Long> refusals() {
        return new TreeMap<>(refusals);
    }

    synchronized Map<String, Long> disconnects() {
        return new TreeMap<>(disconnects);
    }

    /** In microseconds, since the last call. */
    Histogram take(Timing timing) {
        return requireNonNull(recorders.get(timing)).getIntervalHistogram();
    }

    static Histogram newHistogram() {
        return new Histogram(DIGITS);
    }
}
