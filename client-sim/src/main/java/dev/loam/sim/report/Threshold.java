package dev.loam.sim.report;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A demand on one number of the report, such as {@code ping_ms.p99<100}. */
public record Threshold(String key, @Nullable String part, String comparison, double bound) {
    private static final Pattern FORM =
            Pattern.compile("\\s*(\\w+)(?:\\.(\\w+))?\\s*(<=|>=|<|>|=)=?\\s*(\\d+(?:\\.\\d+)?)\\s*");

    /** Throws {@link IllegalArgumentException} unless the text names a number that reports have. */
    public static Threshold parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new IllegalArgumentException("write a key, a comparison and a number, as in 'ping_ms.p99<100'");
        }
        var threshold = new Threshold(form.group(1), form.group(2), form.group(3), Double.parseDouble(form.group(4)));
        JsonElement value = threshold.find(new Report("", 0, new Tally()).toJson(List.of()));
        if (value == null
                || !value.isJsonPrimitive()
                || !value.getAsJsonPrimitive().isNumber()) {
            throw new IllegalArgumentException(
                    "the report has no number named " + threshold.name() + "; timings need .p50, .p99 or .max");
        }
        return threshold;
    }

    /** A timing that was never measured meets no threshold. */
    Optional<String> missedBy(JsonObject report) {
        String demand = "required " + name() + " " + comparison + " " + bound;
        if (part != null && report.getAsJsonObject(key).get("count").getAsLong() == 0) {
            return Optional.of(demand + ", but it was never measured");
        }
        double value = Optional.ofNullable(find(report)).orElseThrow().getAsDouble();
        boolean met = value == bound ? comparison.contains("=") : comparison.contains(value < bound ? "<" : ">");
        return met ? Optional.empty() : Optional.of(demand + ", but it was " + value);
    }

    private @Nullable JsonElement find(JsonObject report) {
        JsonElement value = report.get(key);
        if (part == null) {
            return value;
        }
        return value instanceof JsonObject parts ? parts.get(part) : null;
    }

    private String name() {
        return part == null ? key : key + "." + part;
    }
}
