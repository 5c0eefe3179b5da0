package dev.loam.sim.report;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.loam.sim.report.Tally.Count;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** What a person sees: a status line that rewrites itself on a terminal, and a closing summary. */
public final class Console {
    private static final String CLEAR_LINE = "\r\u001b[K";
    private static final List<String> ALWAYS = List.of("seconds", "bots_connected", "disconnects", "mismatches");
    private static final List<String> UNLESS_ZERO = List.of(
            "bots_too_late",
            "views_completed",
            "chunks_received",
            "chunks_per_second",
            "bytes_received",
            "missing_chunk_fraction",
            "corrections",
            "edits_acked",
            "changes_per_second",
            "edits_verified",
            "crowd_messages_per_second",
            "sim_cpu_seconds");

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean terminal;

    public Console(PrintWriter out, PrintWriter err, boolean terminal) {
        this.out = out;
        this.err = err;
        this.terminal = terminal;
    }

    public void note(String text) {
        err.println((terminal ? CLEAR_LINE : "") + "loam-sim: " + text);
        err.flush();
    }

    public void status(Second now, Tally tally) {
        if (terminal) {
            err.printf(
                    Locale.ROOT,
                    "%s%.0fs  %,d bots  %,d chunks (%,.0f/s)  %,.0f changes/s  %,d mismatches",
                    CLEAR_LINE,
                    now.seconds(),
                    now.bots(),
                    tally.get(Count.CHUNKS_RECEIVED),
                    now.chunksPerSecond(),
                    now.changesPerSecond(),
                    tally.get(Count.MISMATCHES));
            err.flush();
        }
    }

    public void summary(JsonObject report) {
        if (terminal) {
            err.print(CLEAR_LINE);
            err.flush();
        }
        ALWAYS.forEach(key -> row(key, figure(report.get(key))));
        UNLESS_ZERO.stream()
                .filter(key -> report.get(key).getAsDouble() != 0)
                .forEach(key -> row(key, figure(report.get(key))));
        report.asMap().forEach((key, value) -> {
            if (value instanceof JsonObject parts && !parts.isEmpty() && !isUnmeasured(parts)) {
                StringBuilder text = new StringBuilder();
                parts.asMap().forEach((part, number) -> text.append(part + " " + figure(number) + "  "));
                row(key, text.toString().strip());
            }
        });
        out.println(
                report.get("scenario").getAsString() + (report.get("passed").getAsBoolean() ? " passed" : " FAILED"));
        out.flush();
        report.getAsJsonArray("problems").forEach(problem -> note(problem.getAsString()));
    }

    private void row(String key, String value) {
        out.printf("%-27s%s%n", key, value);
    }

    private static boolean isUnmeasured(JsonObject timing) {
        return timing.has("count") && timing.get("count").getAsLong() == 0;
    }

    private static String figure(JsonElement number) {
        double value = number.getAsDouble();
        String format = value == Math.rint(value) || value >= 100 ? "%,.0f" : value < 0.1 ? "%.2g" : "%.1f";
        return String.format(Locale.ROOT, format, value);
    }
}
