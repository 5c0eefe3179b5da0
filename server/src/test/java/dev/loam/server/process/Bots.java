package dev.loam.server.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.loam.sim.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs {@code loam-sim} in this process, which saves starting a JVM each time, with one ledger for all its runs. */
final class Bots {
    private final Path ledger;
    private long ackedEdits;

    Bots(Path ledger) {
        this.ledger = ledger;
    }

    /** Completes with the report when the run ends, whether or not it passed. */
    CompletableFuture<JsonObject> start(Path data, String arguments) {
        return CompletableFuture.supplyAsync(() -> run(data, arguments), task -> new Thread(task, "bots").start());
    }

    JsonObject run(Path data, String arguments) {
        Path file = ledger.resolveSibling(ledger.getFileName() + ".json");
        List<String> command = new ArrayList<>(List.of(arguments.split(" ", -1)));
        command.addAll(List.of("--data", data.toString(), "--report", file.toString()));
        if (arguments.contains("build") || arguments.contains("verify")) {
            command.addAll(List.of("--ledger", ledger.toString()));
        }
        StringWriter output = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(command.toArray(String[]::new));
        assertThat(status).as(output.toString()).isIn(0, 1);
        try {
            JsonObject report = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
            ackedEdits += report.get("edits_acked").getAsLong();
            return report;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Demands all that the ledger says was acknowledged, and returns how many edits that is. */
    long verify(Path data) {
        JsonObject report = run(data, "verify --view 96");
        assertThat(report.get("passed").getAsBoolean())
                .as("%s", report.get("problems"))
                .isTrue();
        assertThat(report.get("edits_verified").getAsLong()).isGreaterThanOrEqualTo(ackedEdits);
        return ackedEdits;
    }
}
