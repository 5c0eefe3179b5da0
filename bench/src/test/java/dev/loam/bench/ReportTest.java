package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.loam.bench.cases.Figures;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report(new JsonObject());

    @Test
    void aRatioAboveOneMeansThatLoamIsBetterWhicheverWayTheFigureRuns() {
        report.add("loam", "warm", terrain(600), null);
        report.add("minestom", "warm", terrain(200), null);
        report.add("loam", "crowd", crowd(0.5, true), null);
        report.add("minestom", "crowd", crowd(1, true), null);
        assertThat(json().get("ratios")).hasToString("{\"warm\":3.0,\"crowd_cpu\":2.0}");
        assertThat(Chart.of(json())).contains("3.0×", "2.0×");
    }

    @Test
    void loamGetsNoRatioForWorkThatItLeftUndone() {
        report.add("loam", "crowd", crowd(0.1, false), null);
        report.add("minestom", "crowd", crowd(1, true), null);
        assertThat(report.ratios(Ratio.MAIN)).isEmpty();
        assertThat(report.hasFailures()).isTrue();
    }

    @Test
    void minestomFallingBehindLeavesTheRatioWithAWarning() {
        report.add("loam", "crowd", crowd(0.5, true), null);
        report.add("minestom", "crowd", crowd(1, false), null);
        assertThat(report.ratios(Ratio.MAIN).values()).containsExactly(2.0);
        assertThat(json().getAsJsonArray("warnings")).hasSize(1);
    }

    private JsonObject json() {
        return JsonParser.parseString(report.toJson()).getAsJsonObject();
    }

    private static Figures terrain(long rate) {
        return new Figures().put("voxels_per_cpu_second", rate).put("voxels_per_cpu_second_less_compiling", rate);
    }

    private static Figures crowd(double cores, boolean keptUp) {
        return new Figures().put("cores", cores).put(Figures.KEPT_UP, keptUp);
    }
}
