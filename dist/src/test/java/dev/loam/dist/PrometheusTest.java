package dev.loam.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("system")
class PrometheusTest {
    private static final Path CONFIG = Program.CHECKOUT.resolve("config");

    @Test
    void theConfigurationIsValidAndEveryAlertPassesAUnitTest() throws IOException {
        Path tests = CONFIG.resolve("prometheus/alerts.test.yml");
        Program.run("promtool", "check", "config", CONFIG + "/prometheus/prometheus.yml");
        Program.run("promtool", "test", "rules", tests.toString());
        assertThat(found("- alertname: (\\w+)", Files.readString(tests)))
                .containsAll(found("- alert: (\\w+)", Files.readString(CONFIG.resolve("prometheus/alerts.yml"))));
    }

    @Test
    void underBotsTheMetricsPassPromtoolAndEveryDashboardQueryHasData(@TempDir Path folder) throws Exception {
        Release release = new Release(folder);
        try (Program server = release.serve()) {
            String target = "127.0.0.1:" + release.awaitStart(server).opsPort();
            try (Program prometheus = startPrometheus(release, target);
                    Program bots = new Program(release.command("loam-sim crowd=5,teleport=1,build=2 --seconds 180"))) {
                String api = awaitApi(prometheus);
                List<String> queries = dashboardQueries(target);
                assertThat(queries).hasSizeGreaterThan(30);
                await().atMost(Duration.ofMinutes(2))
                        .pollInterval(Duration.ofSeconds(2))
                        .ignoreExceptionsInstanceOf(IOException.class)
                        .untilAsserted(() -> {
                            assertThat(values(api, "loam_players"))
                                    .as(bots.errors())
                                    .containsExactly("8");
                            assertThat(queries)
                                    .allSatisfy(query -> assertThat(values(api, query))
                                            .as(query)
                                            .isNotEmpty()
                                            .doesNotContain("NaN"));
                        });
                assertThat(values(api, "up{job='loam'}")).containsExactly("1");
                assertThat(values(api, "ALERTS{severity='critical'}")).isEmpty();
                assertThat(get(api + "rules")).contains("LoamDown").doesNotContain("\"health\":\"err\"");

                Path scrape = Files.writeString(folder.resolve("scrape"), get("http://" + target + "/metrics"));
                Program.run(new ProcessBuilder("promtool", "check", "metrics").redirectInput(scrape.toFile()));
            }
        }
    }

    /** With the configuration that ships, but for the target's address and shorter intervals. */
    private static Program startPrometheus(Release release, String target) throws IOException {
        Path config = release.file("config/prometheus/prometheus.yml");
        Files.writeString(
                config,
                Files.readString(config).replace("loam:7453", target).replaceAll("_interval: \\w+", "_interval: 1s"));
        return new Program(new ProcessBuilder(
                "prometheus",
                "--config.file=" + config,
                "--storage.tsdb.path=" + release.file("series"),
                "--web.listen-address=127.0.0.1:0"));
    }

    private static String awaitApi(Program prometheus) {
        List<String> addresses = await().atMost(Duration.ofMinutes(1))
                .until(() -> found("Listening on\" address=(\\S+)", prometheus.errors()), all -> !all.isEmpty());
        return "http://" + addresses.get(0) + "/api/v1/";
    }

    /** With the variables filled in as Grafana would. */
    private static List<String> dashboardQueries(String target) throws IOException {
        JsonElement dashboard =
                JsonParser.parseString(Files.readString(CONFIG.resolve("grafana/dashboards/loam.json")));
        return members(dashboard, "panels")
                .filter(panel -> panel.has("targets"))
                .flatMap(panel -> members(panel, "targets"))
                .map(query -> query.get("expr").getAsString())
                .map(query -> query.replace("$instance", target).replace("$__rate_interval", "20s"))
                .toList();
    }

    private static List<String> values(String api, String query) throws IOException {
        JsonElement answer = JsonParser.parseString(get(api + "query?query=" + URLEncoder.encode(query, UTF_8)));
        return members(answer.getAsJsonObject().get("data"), "result")
                .map(series -> series.getAsJsonArray("value").get(1).getAsString())
                .toList();
    }

    private static Stream<JsonObject> members(JsonElement parent, String array) {
        return parent.getAsJsonObject().getAsJsonArray(array).asList().stream().map(JsonElement::getAsJsonObject);
    }

    private static List<String> found(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String get(String url) throws IOException {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
