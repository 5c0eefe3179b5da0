package dev.loam.server.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds docs/operations.md and the alert rules to what a real server exposes. */
class DocumentedMetricsTest {
    private static String scrape;
    private static String manual;
    private static String rules;

    @BeforeAll
    static void scrapeAServer(@TempDir Path data) throws Exception {
        manual = Files.readString(Path.of("../docs/operations.md"));
        rules = Files.readString(Path.of("../config/prometheus/alerts.yml"));
        try (TestServer server = new TestServer(data, "world.generator=flat", "loading.distance=32")) {
            server.join("ann");
            scrape = new Http(server.server().info().opsPort(), "").get("/metrics");
        }
    }

    @Test
    void theManualHasARowForEachMetricWithItsTypeAndLabels() {
        List<String> real = matches(scrape, "^# TYPE ((?:loam|process)_\\w+) (\\w+)")
                .filter(type -> !type.group(1).endsWith("_seconds_max"))
                .map(type -> type.group(1) + " " + type.group(2) + " " + labelsOf(type.group(1)))
                .toList();
        assertThat(matches(manual, "^\\| `((?:loam|process)_\\w+)` \\| (\\w+) \\|([^|]*)\\|")
                        .map(row -> row.group(1) + " " + row.group(2) + " "
                                + matches(row.group(3), "\\w+")
                                        .map(MatchResult::group)
                                        .sorted()
                                        .toList()))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(real);
    }

    @Test
    void theManualHasARowForEachAlert() {
        assertThat(firstGroups(manual, "^\\| `(Loam\\w+)` \\|"))
                .isNotEmpty()
                .isEqualTo(firstGroups(rules, "- alert: (\\w+)"));
    }

    @Test
    void theAlertsReadOnlyMetricsThatExist() throws IOException {
        // ClusterTest holds that page to a server of a cluster.
        String inCluster = Files.readString(Path.of("../docs/scaling.md"));
        assertThat(firstGroups(rules, "\\b((?:loam|process|jvm)_\\w+)"))
                .isNotEmpty()
                .isSubsetOf(firstGroups(scrape + inCluster, "^(?:\\| `)?(\\w+)"));
    }

    private static List<String> labelsOf(String metric) {
        return matches(scrape, "^" + metric + "(?:_count)?\\{(.*)}")
                .flatMap(series -> firstGroups(series.group(1), "(\\w+)=\"").stream())
                .distinct()
                .sorted()
                .toList();
    }

    private static List<String> firstGroups(String text, String regex) {
        return matches(text, regex).map(match -> match.group(1)).toList();
    }

    private static Stream<MatchResult> matches(String text, String regex) {
        return Pattern.compile(regex, Pattern.MULTILINE).matcher(text).results();
    }
}
