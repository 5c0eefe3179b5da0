package dev.loam.bench.interfaces;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.loam.bench.interfaces.Timings.Cost;
import dev.loam.bench.interfaces.Timings.Size;
import org.junit.jupiter.api.Test;

class StopwatchTest {
    private final Timings timings = new Timings(new JsonObject());

    @Test
    void bothSizesOfAPieceOfWorkShareARowWithTheirRatio() {
        timings.add("list", new Size(200, "tickets"), 1, new Cost(null, 4, null, null, null));
        timings.add("list", new Size(2000, "tickets"), 10, new Cost(null, 10, null, null, null));

        assertThat(report().getAsJsonArray("rows")).singleElement().satisfies(row -> {
            assertThat(row.getAsJsonObject().get("usual_size").getAsInt()).isEqualTo(200);
            assertThat(row.getAsJsonObject().get("ratio").getAsDouble()).isEqualTo(2.5);
        });
    }

    @Test
    void workThatOnceGivesAWrongAnswerIsAFailureAndHasNoFigure() {
        Stopwatch watch = new Stopwatch(timings, 1, null, null);
        watch.repeat(
                "get",
                watch.size(1, "block"),
                number -> Stopwatch.requireMatch(number == 3 ? "air" : "stone", "stone"));

        assertThat(timings.hasFailures()).isTrue();
        assertThat(report().getAsJsonArray("failures").toString()).contains("get", "air");
        assertThat(report().getAsJsonArray("rows")).isEmpty();
    }

    private JsonObject report() {
        return JsonParser.parseString(timings.toJson()).getAsJsonObject();
    }
}
