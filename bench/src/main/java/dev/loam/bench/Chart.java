package dev.loam.bench;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Locale;

/** Draws a report's ratios as an SVG bar chart, with a line where Minestom is. */
final class Chart {
    private static final int LABEL_WIDTH = 270;
    private static final int BARS_WIDTH = 380;
    private static final int WIDTH = LABEL_WIDTH + BARS_WIDTH + 60;
    private static final int TOP = 44;
    private static final int ROW = 28;

    private Chart() {}

    static String of(JsonObject report) {
        JsonObject values = report.getAsJsonObject("ratios");
        List<Ratio> ratios =
                Ratio.MAIN.stream().filter(ratio -> values.has(ratio.name())).toList();
        double largest = ratios.stream()
                .mapToDouble(ratio -> values.get(ratio.name()).getAsDouble())
                .reduce(1, Math::max);
        double unit = BARS_WIDTH / largest;
        StringBuilder bars = new StringBuilder();
        int y = TOP;
        for (Ratio ratio : ratios) {
            double value = values.get(ratio.name()).getAsDouble();
            double textX = Math.max(value, 1) * unit + 6;
            bars.append(String.format(Locale.ROOT, """
            <text x="%1$d" y="%2$d" dx="-8" dy="14" text-anchor="end">%3$s</text>
            <rect x="%1$d" y="%2$d" width="%4$.1f" height="19" fill="#6a9a45"/>
            <text x="%1$d" y="%2$d" dx="%5$.1f" dy="14">%6$.1f×</text>
            """, LABEL_WIDTH, y, ratio.label(), value * unit, textX, value));
            y += ROW;
        }
        return String.format(Locale.ROOT, """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
            font-family="sans-serif" font-size="13" fill="#222">
            <rect width="%1$d" height="%2$d" fill="#fff"/>
            <text x="12" y="26" font-size="15" font-weight="bold">Loam against Minestom: how many times better</text>
            %3$s<path d="M%4$.1f 38V%5$d" stroke="#222" stroke-dasharray="3 3"/>
            <text x="%4$.1f" y="%5$d" dy="14" text-anchor="middle">Minestom</text>
            </svg>
            """, WIDTH, y + ROW, bars, LABEL_WIDTH + unit, y);
    }
}
