package dev.loam.server.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bots' own checks of views, crowds and edits, at a corner of a small planet and of a large one. */
@Tag("system")
class PlanetBotsTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({"1000, 1020, -510", "6400000, 5026812, -5026300"})
    void everyScenarioPassesAtACorner(long radius, long x, long z) throws Exception {
        Path data = dir.resolve("data");
        Bots bots = new Bots(dir.resolve("ledger"));
        String corner = " --seconds 2 --grace 60 --face 4 --origin " + x + "," + z;
        try (TestServer server = new TestServer(
                data, "world.shape=planet", "world.radius=" + radius, "loading.distance=96", "rules.fly_speed=5000")) {
            for (String scenario : List.of(
                    "fly --speed 2000 --bots 4",
                    "crowd --bots 12 --spread 60",
                    "teleport --bots 2",
                    "build --bots 9")) {
                JsonObject report = bots.run(data, scenario + corner);
                assertThat(report.get("passed").getAsBoolean())
                        .as("%s: %s", scenario, report.get("problems"))
                        .isTrue();
                assertThat(report.get("views_completed").getAsLong()).isPositive();
            }
            server.restart();
            assertThat(bots.verify(data)).isPositive();
        }
    }
}
