package dev.loam.server.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, ended at random moments. {@code -Dloam.rounds=N} sets how often. */
@Tag("system")
class CrashTest {

    /** Each round verifies its whole ledger, so a new one is begun now and then. The end verifies them all. */
    private static final int ROUNDS_PER_LEDGER = 20;

    private static final int KILLED_BY_SIGTERM = 128 + 15;

    private final int rounds = Integer.getInteger("loam.rounds", usualRounds());
    private final Random random = new Random();

    @TempDir
    Path scratch;

    Path data;
    ServerProcess server;

    @BeforeEach
    void install() throws IOException {
        data = scratch.resolve("data");
        server = new ServerProcess(scratch, Workload.SNAPSHOTS_SOON, "tickets.max=100000");
        server.storeIn(this::storageOf);
    }

    int usualRounds() {
        return 3;
    }

    /** The settings that choose a folder's store. */
    List<String> storageOf(Path folder) {
        return List.of();
    }

    void pretendANewerFormat() throws IOException {
        Path identity = data.resolve("loam.properties");
        Files.writeString(identity, Files.readString(identity).replaceFirst("format=\\d+", "format=999"));
    }

    @AfterEach
    void kill() {
        server.close();
    }

    @Test
    void acknowledgedEditsAndTicketsSurviveSigkill() throws Exception {
        Map<Integer, Workload> workloads = new TreeMap<>();
        long startMillis = timeStart();
        for (int round = 1; round <= rounds; round++) {
            Workload workload = workloads.computeIfAbsent(
                    (round - 1) / ROUNDS_PER_LEDGER, number -> new Workload(scratch.resolve(number + ".ledger")));
            workload.start(server);
            Thread.sleep(random.nextLong(100, 500));
            server.kill();
            workload.finish();
            if (round % 3 == 0) {
                // Once more, during the recovery.
                server.launch(data);
                Thread.sleep(random.nextLong(startMillis));
                server.kill();
            }
            startMillis = timeStart();
            System.out.printf("Round %d: its ledger's %d edits are there%n", round, workload.verify(server));
        }
        long edits = 0;
        int tickets = 0;
        for (Workload workload : workloads.values()) {
            edits += workload.verify(server);
            tickets += workload.ticketsVerified();
        }
        System.out.printf("After %d rounds, %d edits and %d tickets are as acknowledged%n", rounds, edits, tickets);
        assertThat(edits).isPositive();
        assertThat(tickets).isPositive();
    }

    @Test
    void sigtermUnderLoadSavesEverythingAndTellsThePlayers() throws Exception {
        Workload workload = new Workload(scratch.resolve("ledger"));
        server.start(data);
        for (int round = 0; round < rounds; round++) {
            workload.start(server);
            Thread.sleep(random.nextLong(100, 500));

            assertThat(server.terminate()).as(server.log()).isZero();

            JsonObject reasons = workload.finish().getAsJsonObject("disconnect_reasons");
            assertThat(reasons.keySet()).containsExactly("server_stopping");
            assertThat(server.log()).doesNotContain("ERROR", "WARN");
            server.start(data);
            assertThat(workload.verify(server)).isPositive();
        }
    }

    @Test
    void aFirstStartThatIsInterruptedLeavesAFolderThatStarts() throws Exception {
        long startMillis = timeStart();
        server.kill();
        for (int round = 0; round < rounds; round++) {
            Path fresh = scratch.resolve("fresh-" + round);
            server.launch(fresh);
            Thread.sleep(random.nextLong(startMillis));
            // Until the JVM has reached Loam's code, the signal ends it directly.
            assertThat(server.terminate()).as(server.log()).isIn(0, KILLED_BY_SIGTERM);
            assertThat(server.log()).doesNotContain("ERROR", "Exception");
            assertThat(fresh.resolve("server.json")).doesNotExist();

            Path killed = scratch.resolve("killed-" + round);
            server.launch(killed);
            Thread.sleep(random.nextLong(startMillis));
            server.kill();

            for (Path folder : new Path[] {fresh, killed}) {
                server.start(folder);
                assertThat(server.terminate()).as(server.log()).isZero();
            }
        }
    }

    @Test
    void aNewerFormatIsRefusedAndNoFileChanges() throws Exception {
        server.start(data);
        server.kill();
        pretendANewerFormat();
        Map<Path, String> before = survey();

        server.launch(data);

        assertThat(server.awaitExit()).isOne();
        assertThat(server.log()).contains("format version 999", "use a newer Loam");
        assertThat(survey()).isEqualTo(before);
    }

    private long timeStart() throws IOException {
        long began = System.nanoTime();
        server.start(data);
        return (System.nanoTime() - began) / 1_000_000;
    }

    private Map<Path, String> survey() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(data)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                files.put(file, Files.size(file) + " bytes, " + Files.getLastModifiedTime(file));
            }
        }
        return files;
    }
}
