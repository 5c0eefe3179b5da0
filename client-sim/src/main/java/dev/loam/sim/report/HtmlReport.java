package dev.loam.sim.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** A report as one page that fetches nothing. */
public final class HtmlReport {
    private static final String PLOTS = "/META-INF/resources/webjars/uplot/1.6.30/";

    private HtmlReport() {}

    public static String of(JsonObject report) throws IOException {
        return resource("report.html")
                .replace("/*PLOT_STYLE*/", resource(PLOTS + "dist/uPlot.min.css"))
                .replace(
                        "/*PLOT_SCRIPT*/",
                        "/*\n" + resource(PLOTS + "LICENSE") + "*/\n" + resource(PLOTS + "dist/uPlot.iife.min.js"))
                // A plain Gson escapes angle brackets, so that no text in the report can end the script.
                .replace("/*REPORT*/", new Gson().toJson(report));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
