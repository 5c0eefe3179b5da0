package dev.loam.bench;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.loam.bench.cases.Figures;
import dev.loam.bench.loam.Loam;
import dev.loam.bench.minestom.Minestom;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The figures of a run, and the ratios between those that can be trusted. Owned by the main thread. */
final class Report {
    private static final double MAX_COMPILER_SHARE = 0.1;

    private final JsonObject run;
    private final JsonObject servers = new JsonObject();
    private final JsonArray failures = new JsonArray();
    private final JsonArray warnings = new JsonArray();

    /** By server and case. */
    private final Map<List<String>, JsonObject> sound = new HashMap<>();

    Report(JsonObject run) {
        this.run = run;
    }

    /** A server that falls behind saves CPU. That would flatter Loam, while for Minestom it only lowers the ratio. */
    void add(String server, String caseName, Figures figures, @Nullable String failure) {
        JsonObject json = figures.json();
        servers.asMap()
                .computeIfAbsent(server, _ -> new JsonObject())
                .getAsJsonObject()
                .add(caseName, json);
        String where = caseName + " on " + server + ": ";
        boolean fellBehind =
                json.has(Figures.KEPT_UP) && !json.get(Figures.KEPT_UP).getAsBoolean();
        if (failure != null) {
            failures.add(where + failure);
        } else if (fellBehind && server.equals(Loam.NAME)) {
            failures.add(where + "it did not keep up, so its CPU does not stand for the whole work");
        } else {
            sound.put(List.of(server, caseName), json);
            if (json.has(Figures.COMPILER_SHARE) && figures.get(Figures.COMPILER_SHARE) > MAX_COMPILER_SHARE) {
                warnings.add(String.format(
                        Locale.ROOT,
                        "%s%.0f%% of its CPU went to compiling; a longer --warm-up would lower that",
                        where,
                        100 * figures.get(Figures.COMPILER_SHARE)));
            }
            if (fellBehind) {
                warnings.add(where + "it did not keep up, so the ratio is less than the true one");
            }
        }
    }

    boolean hasFailures() {
        return !failures.isEmpty();
    }

    Map<Ratio, Double> ratios(List<Ratio> wanted) {
        Map<Ratio, Double> ratios = new LinkedHashMap<>();
        for (Ratio ratio : wanted) {
            JsonObject loam = sound.get(List.of(Loam.NAME, ratio.caseName()));
            JsonObject minestom = sound.get(List.of(Minestom.NAME, ratio.caseName()));
            if (loam != null && minestom != null) {
                ratios.put(
                        ratio,
                        ratio.of(
                                loam.get(ratio.figure()).getAsDouble(),
                                minestom.get(ratio.figure()).getAsDouble()));
            }
        }
        return ratios;
    }

    String toJson() {
        JsonObject json = new JsonObject();
        json.add("ratios", ratiosJson(Ratio.MAIN));
        json.add("other_ratios", ratiosJson(Ratio.OTHER));
        json.add("failures", failures);
        json.add("warnings", warnings);
        json.add("run", run);
        json.add("servers", servers);
        return new GsonBuilder()
                        .setPrettyPrinting()
                        .serializeNulls()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(json) + "\n";
    }

    void printSummary(PrintStream out) {
        for (List<Ratio> wanted : List.of(Ratio.MAIN, Ratio.OTHER)) {
            ratios(wanted)
                    .forEach((ratio, value) ->
                            out.printf(Locale.ROOT, "%-20s %7.2f  %s%n", ratio.name(), value, ratio.label()));
        }
        warnings.forEach(warning -> out.println("warning: " + warning.getAsString()));
        failures.forEach(failure -> out.println("FAILED: " + failure.getAsString()));
    }

    private JsonObject ratiosJson(List<Ratio> wanted) {
        Figures figures = new Figures();
        ratios(wanted).forEach((ratio, value) -> figures.put(ratio.name(), value));
        return figures.json();
    }
}
