package dev.loam.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.Json;
import dev.loam.sim.FaultyServer.Fault;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each check of the bots is shown a server that breaks its promise. The runs mostly wait, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class LoamSimTest {
    private static final String BUILD = "build --bots 1 --edits 20 --rate 1000 --ledger DIR/ledger";
    private static final String VERIFY = "verify --bots 2 --ledger DIR/ledger";

    @TempDir
    Path dir;

    private FaultyServer server;
    private String output;

    /** Loads the classes, which on a busy machine takes as long as a short run lasts. */
    @BeforeAll
    static void warmUp(@TempDir Path dir) throws IOException {
        LoamSimTest test = new LoamSimTest();
        test.dir = dir;
        test.start();
        test.passes(BUILD);
        test.stop();
    }

    @BeforeEach
    void start() throws IOException {
        server = new FaultyServer(dir);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void everyScenarioPassesOnAnHonestServer() throws IOException {
        passes("join,crowd=4,fly,teleport,build,stall --bots 2 --seconds 2 --ramp 0.2 --spread 32 --html DIR/r.html");
        assertThat(count("bots_connected")).isEqualTo(14);
        assertThat(count("crowd_final_positions")).isEqualTo(9);
        assertThat(count("views_completed")).isGreaterThanOrEqualTo(12);
        assertThat(report().getAsJsonObject("ping_ms").keySet()).contains("p50", "p99", "max");
        assertThat(dir.resolve("r.html")).content().contains("\"bots_connected\":14", "uPlot");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HOLE               | join                                    | was called whole, but lacks 1 chunks
            FAR_CHUNK          | join                                    | outside the unload radius
            NO_VIEW            | fly --seconds 1 --grace 1               | ended without a whole view
            HORIZON_GAP        | join --horizon 128                      | was called whole, but has 1 gaps
            EARLY_TILE         | join --horizon 128                      | was sent before the chunks
            EARLY_UNLOAD       | join --horizon 128                      | before what replaces it was sent
            DELTA_GAP          | build --seconds 5                       | a delta from revision
            NO_DELTAS          | build --seconds 1 --grace 1             | without the deltas of its acknowledged edits
            NONE               | stall --seconds 1 --drop-within 0       | was not dropped
            SKIPS_NEAREST      | crowd --seconds 3 --spread 32           | left out
            FEW_CROWD_MESSAGES | crowd --seconds 3.5 --spread 32         | Crowd messages came a second
            NO_CROWD           | crowd --seconds 4 --spread 32 --grace 1 | was in range and not updated
            MISPLACES_PLAYERS  | crowd --seconds 1 --spread 32           | where it never was
            HIDES_LAST_MOVE    | crowd --seconds 1 --spread 32 --grace 1 | at its final position
            """)
    void aBrokenPromiseIsAMismatch(Fault fault, String command, String complaint) throws IOException {
        server.fault = fault;
        fails(command + " --bots 6 --sample 1", complaint);
        assertThat(count("mismatches")).isPositive();
    }

    @ParameterizedTest
    @CsvSource({
        "LOSES_AN_EDIT, was acknowledged and is lost",
        "DIES_WITHIN_AN_EDIT, is torn",
        "APPLIES_A_REFUSED_EDIT, was refused and yet applied"
    })
    void verifyFindsOneBadEditEvenAfterLaterRounds(Fault fault, String complaint) throws IOException {
        server.fault = fault;
        run(BUILD);
        server.fault = Fault.NONE;
        passes(BUILD + " --seed 2");
        fails(VERIFY, complaint);
        assertThat(count("mismatches")).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"DIES_BEFORE_AN_EDIT", "DIES_AFTER_AN_EDIT"})
    void anUnansweredEditMayBeWhollyThereOrNot(Fault fault) throws IOException {
        server.fault = fault;
        fails(BUILD, "was dropped");
        long sent = count("edits_sent");
        assertThat(count("disconnects")).isOne();
        passes(VERIFY);
        assertThat(count("edits_verified")).isEqualTo(sent).isGreaterThan(2);
    }

    @Test
    void aBuilderWhosePlotIsFullMovesToTheNext() throws IOException {
        Files.writeString(dir.resolve("ledger"), "loam-ledger-1 main 0,0,0 1;\n");
        passes(BUILD);
        assertThat(count("views_completed")).isEqualTo(5);
        assertThat(count("edits_acked")).isEqualTo(20);
        passes(BUILD);
        passes(VERIFY);
        assertThat(count("edits_verified")).isEqualTo(40);
    }

    @Test
    void refusalsAreCountedByReason() throws IOException {
        server.fault = Fault.REFUSES_AN_EDIT;
        passes(BUILD);
        assertThat(report().get("refusal_reasons")).hasToString("{\"storage_unavailable\":1}");
        passes(VERIFY);
    }

    @Test
    void aMissedThresholdFailsTheRun() {
        passes("join --bots 2 --require bots_connected=2 --require ping_ms.p99<60000");
        fails("join --bots 2 --require views_completed>2", "required views_completed > 2.0, but it was 2.0");
        fails("join --bots 2 --require edit_ack_ms.p99<100", "never measured");
    }

    @Test
    void theReportAndTheLedgerAreWrittenWithoutAServer() throws IOException {
        server.close();
        fails(BUILD, "no server answers");
        assertThat(count("bots_connected")).isZero();
        assertThat(dir.resolve("ledger")).exists();
    }

    @ParameterizedTest
    @CsvSource({
        "swim, there is no scenario 'swim'",
        "join --bots 0, the number of bots must be from 1",
        "fly --seconds NaN, --seconds must be",
        "fly --seconds 5 --ramp 5, more than --ramp",
        "verify, verify needs --ledger",
        "verify --ledger DIR/none, there is no ledger",
        "build --ledger DIR/admin.token, line 1 of the ledger",
        "join --require ping_ms<5, no number named ping_ms",
        "join --html DIR/none/r.html, does not exist"
    })
    void wrongUsageIsNamedBeforeAnyBotConnects(String command, String complaint) {
        assertThat(run(command)).isEqualTo(2);
        assertThat(output).contains(complaint).hasLineCount(1);
    }

    private void passes(String command) {
        assertThat(run(command)).as(() -> output).isZero();
    }

    private void fails(String command, String complaint) {
        assertThat(run(command)).as(() -> output).isOne();
        assertThat(output).contains(complaint);
    }

    private int run(String command) {
        List<String> args = new ArrayList<>(List.of((command + " --data DIR --report DIR/r.json").split(" ")));
        args.replaceAll(arg -> arg.replace("DIR", dir.toString()));
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text);
        int status = Main.commandLine().setOut(writer).setErr(writer).execute(args.toArray(String[]::new));
        output = text.toString();
        return status;
    }

    private JsonObject report() throws IOException {
        return Json.read(Files.readString(dir.resolve("r.json")), JsonObject.class);
    }

    private long count(String key) throws IOException {
        return report().get(key).getAsLong();
    }
}
