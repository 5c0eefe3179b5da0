package dev.loam.bench.interfaces;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.Json;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table of a run: a row for each piece of work, with its cost at both sizes. Owned by the main thread. */
public final class Timings {
    private static final String LINE = "%-42s %-33s |%7s %7s %7s %7s |%7s %7s %7s %7s |%6s%n";

    /** What the work depends on. */
    record Size(long count, String unit) {}

    /**
     * For work that is repeated, {@code wallMs} is the median and the CPU is the mean, of all but the first time.
     *
     * @param commandCpuMs of the launcher and of all that it started
     * @param compilerCpuMs the part of the server's CPU that went to its JIT compilers
     */
    record Cost(
            @Nullable Double firstMs,
            double wallMs,
            @Nullable Double commandCpuMs,
            @Nullable Double serverCpuMs,
            @Nullable Double compilerCpuMs) {}

    private static final class Row {
        final String name;
        final String unit;
        final long usualSize;

        @Nullable
        Cost usual;

        @Nullable
        Cost tenfold;

        /** Of the wall times. */
        @Nullable
        Double ratio;

        Row(String name, String unit, long usualSize) {
            this.name = name;
            this.unit = unit;
            this.usualSize = usualSize;
        }
    }

    private final JsonObject run;
    private final Map<List<String>, Row> rows = new LinkedHashMap<>();
    private final List<String> failures = new ArrayList<>();

    public Timings(JsonObject run) {
        this.run = run;
    }

    void add(String name, Size size, int scale, Cost cost) {
        Row row = rows.computeIfAbsent(List.of(name, size.unit), _ -> new Row(name, size.unit, size.count / scale));
        if (scale == 1) {
            row.usual = cost;
        } else {
            row.tenfold = cost;
            row.ratio = row.usual == null ? null : cost.wallMs / row.usual.wallMs;
        }
    }

    void fail(String why) {
        failures.add(why);
    }

    public boolean hasFailures() {
        return !failures.isEmpty();
    }

    public String toJson() {
        return Json.pretty(Map.of("run", run, "rows", List.copyOf(rows.values()), "failures", failures)) + "\n";
    }

    public void print(PrintStream out) {
        out.printf("%-77s|%-32s|%-32s|%n", "", " ms, at the usual size", " ms, at ten times that");
        out.printf(LINE, (Object[])
                "Work,Usual size,first,wall,command,server,first,wall,command,server,ratio".split(","));
        for (Row row : rows.values()) {
            List<String> cells = new ArrayList<>(List.of(row.name, row.usualSize + " " + row.unit));
            cells.addAll(cells(row.usual));
            cells.addAll(cells(row.tenfold));
            cells.add(cell(row.ratio));
            out.printf(LINE, cells.toArray());
        }
        failures.forEach(failure -> out.println("FAILED: " + failure));
    }

    private static List<String> cells(@Nullable Cost cost) {
        return cost == null
                ? List.of("", "failed", "", "")
                : List.of(cell(cost.firstMs), cell(cost.wallMs), cell(cost.commandCpuMs), cell(cost.serverCpuMs));
    }

    private static String cell(@Nullable Double value) {
        return value == null ? "" : String.format(Locale.ROOT, value < 10 ? "%.1f" : "%.0f", value);
    }
}
