package dev.loam.bench.loam;

import dev.loam.bench.rig.BenchFailure;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** One reading of {@code /metrics}, or the difference of two: a value for each name with its labels. */
public record Metrics(Map<String, Double> series) {
    public static Metrics parse(String text) {
        Map<String, Double> series = new HashMap<>();
        text.lines().filter(line -> line.startsWith("loam_")).forEach(line -> {
            int space = line.lastIndexOf(' ');
            series.put(line.substring(0, space), number(line.substring(space + 1)));
        });
        return new Metrics(series);
    }

    public Metrics minus(Metrics earlier) {
        Map<String, Double> change = new HashMap<>(series);
        change.replaceAll((key, value) -> value - earlier.series.getOrDefault(key, 0.0));
        return new Metrics(change);
    }

    public double sum(String name) {
        return sum(name, "");
    }

    /** Of the series whose labels contain this text. */
    public double sum(String name, String label) {
        return named(name)
                .filter(entry -> entry.getKey().contains(label))
                .mapToDouble(Map.Entry::getValue)
                .reduce(Double::sum)
                .orElseThrow(() -> new BenchFailure("/metrics has no " + name + " " + label));
    }

    /** The upper edge of the histogram's bucket that holds the quantile, which may be infinite. */
    public double quantileBound(String histogram, double quantile) {
        double count = sum(histogram + "_count");
        BenchFailure.require(count > 0, "%s has no samples", histogram);
        return named(histogram + "_bucket")
                .filter(bucket -> bucket.getValue() >= quantile * count)
                .map(bucket -> number(bucket.getKey().replaceFirst(".*[{,]le=\"([^\"]+)\".*", "$1")))
                .min(Comparator.naturalOrder())
                .orElse(Double.POSITIVE_INFINITY);
    }

    private Stream<Map.Entry<String, Double>> named(String name) {
        return series.entrySet().stream()
                .filter(entry -> entry.getKey().equals(name) || entry.getKey().startsWith(name + "{"));
    }

    private static double number(String text) {
        return Double.parseDouble(text.replace("Inf", "Infinity"));
    }
}
