package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("system")
class ImageTest {
    private static final long MIB = 1 << 20;
    private static final long SOAK_MIB = Long.getLong("soak.mib", 384);
    private static final Duration SOAK = Duration.ofSeconds(Long.getLong("soak.seconds", 40));

    private static Podman podman;

    @BeforeAll
    static void build() throws IOException {
        podman = new Podman();
    }

    @AfterEach
    void removeContainers() throws IOException {
        podman.removeContainers();
    }

    @AfterAll
    static void removeImage() throws IOException {
        if (podman != null) {
            podman.removeImage();
        }
    }

    @Test
    void stoppedWhilePlayersBuildItExitsCleanlyWithinTenSecondsAndKeepsTheWorld() throws IOException {
        String server = serve("");
        String bots = startBots(server, "build --bots 4 --seconds 600");
        whileRunning(server, bots)
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> metric(server, "loam_block_changes_total") > 0);
        podman.run("exec " + server + " loam block set -5000 300 7 sand");

        podman.run("stop --time 10 " + server);
        assertThat(podman.run("inspect --format {{.State.ExitCode}} " + server)).isEqualTo("0");
        podman.run("start " + server);
        awaitHealth(server);
        assertThat(podman.run("exec " + server + " loam block get -5000 300 7")).isEqualTo("sand");
    }

    @Test
    void itIsNotRootAndACrashLeavesNothingOutsideTheDataFolderNorLitterInIt() throws IOException {
        String server = serve("--passwd=false");
        assertThat(podman.run("exec " + server + " stat -c %u /proc/1")).isEqualTo("10001");
        String files = "exec " + server + " find /data -not -path /data/store/*";
        String before = podman.run(files);

        podman.run("kill --signal KILL " + server);
        podman.run("wait " + server);
        podman.run("start " + server);
        awaitHealth(server);
        assertThat(podman.run(files).lines())
                .containsExactlyInAnyOrderElementsOf(before.lines().toList());
        assertThat(podman.run("diff " + server).lines()).isSubsetOf("C /etc");
    }

    /** Podman hands a new volume to the user. Docker keeps the owner and mode that the image has, as this does. */
    @Test
    void itRunsAsAUserThatHasNoName() throws IOException {
        String server = serve("--user 4242:4242 --passwd=false --image-volume ignore");
        assertThat(podman.run("exec " + server + " loam status")).contains("main");
    }

    @Test
    void aFolderThatTheUserCannotWriteIsNamedWithTheUid(@TempDir Path roots) throws IOException {
        try (Program refused =
                new Program(podman.container("--no-healthcheck --user 4242:4242 --volume " + roots + ":/data", ""))) {
            refused.expect(1);
            assertThat(refused.errors()).contains("/data", "UID 4242").hasLineCount(1);
        }
    }

    @Test
    void itStartsWithAReadOnlyRootAndNowhereToUnpackCode() throws IOException {
        String server = serve("--read-only --read-only-tmpfs=false --tmpfs /tmp:noexec --tmpfs /data:noexec,mode=1777"
                + " --cap-drop ALL --security-opt no-new-privileges");
        assertThat(podman.run("exec " + server + " cat /proc/1/maps"))
                .contains(podman.run("exec " + server + " find /usr/java -type f")
                        .lines()
                        .toList())
                .contains("librocksdbjni", "libzstd-jni", "libnetty_transport_native_epoll")
                .containsPattern("/opt/loam/lib/\\S+\\.jsa");
        assertThat(podman.run("exec " + server + " find /opt/loam -name *.jar -size +10M"))
                .isEmpty();
    }

    @Test
    void theHealthCheckFailsWhereNoServerRuns() throws IOException {
        String idle = podman.start("--entrypoint sleep", "60");
        try (Program check = new Program(podman.podman("healthcheck run " + idle))) {
            check.expect(1);
        }
    }

    @Test
    void whileBotsRoamFarBeyondWhatFitsItStaysWithinTheContainersMemory() throws IOException {
        String server = serve("--memory %dm --memory-swap %<dm".formatted(SOAK_MIB));
        String bots = startBots(server, "fly=4,teleport=3,build=2 --speed 60 --seconds 86400");
        Instant end = Instant.now().plus(SOAK);
        // On a slow machine it goes on until the world's memory has filled and turned over.
        whileRunning(server, bots)
                .pollInterval(Duration.ofSeconds(3))
                .atMost(SOAK.plusMinutes(6))
                .until(() -> Instant.now().isAfter(end)
                        && metric(server, "loam_chunk_unloads_total") > metric(server, "loam_chunks_resident"));

        long peakMib = Long.parseLong(podman.run("exec " + server + " grep VmHWM /proc/1/status")
                        .replaceAll("\\D", ""))
                / 1024;
        double unloads = metric(server, "loam_chunk_unloads_total");
        System.out.printf("Peak of %d MiB in %d MiB, after %.0f unloads%n", peakMib, SOAK_MIB, unloads);
        assertThat(metric(server, "loam_memory_limit_bytes")).isEqualTo((double) (SOAK_MIB * MIB));
        assertThat(metric(server, "loam_players")).isEqualTo(9);
        assertThat(peakMib).isLessThan(SOAK_MIB);
    }

    private static String serve(String options) throws IOException {
        String server = podman.start(options, "");
        awaitHealth(server);
        return server;
    }

    private static void awaitHealth(String server) {
        whileRunning(server)
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> podman.run("healthcheck run " + server));
    }

    /** A wait that fails at once, with the container's log, if one of these stops. */
    private static ConditionFactory whileRunning(String... containers) {
        return await().failFast(() -> {
            for (String container : containers) {
                podman.requireRunning(container);
            }
        });
    }

    /** Like those of compose.yaml: in a container of their own, with the server's volume to read. */
    private static String startBots(String server, String arguments) throws IOException {
        return podman.start(
                "--network container:%s --volumes-from %<s:ro --read-only --read-only-tmpfs=false --entrypoint loam-sim"
                        .formatted(server),
                "--server localhost --data /data " + arguments);
    }

    private static double metric(String server, String name) throws IOException {
        String scrape = podman.run(
                "exec " + server + " bash -c",
                "exec 3<>/dev/tcp/127.0.0.1/7453; printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3");
        Matcher series = Pattern.compile("(?m)^" + name + "(?:\\{.*})? (\\S+)$").matcher(scrape);
        assertThat(series.find()).as(name).isTrue();
        return Double.parseDouble(series.group(1));
    }
}
