package dev.loam.bench.cases;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.DoubleStream;

/** A run of {@code loam-sim} beside the server. */
final class Sim implements AutoCloseable {
    /** What the bots measured for themselves. */
    record Result(JsonObject json) {
        double number(String key) {
            return json.get(key).getAsDouble();
        }

        double p99(String key) {
            return json.getAsJsonObject(key).get("p99").getAsDouble();
        }

        /** A figure of each second in a part of the run. */
        DoubleStream seconds(String key, int from, int to) {
            return json.getAsJsonArray("timeline").asList().stream()
                    .map(JsonElement::getAsJsonObject)
                    .filter(point -> point.get("seconds").getAsDouble() > from
                            && point.get("seconds").getAsDouble() < to + 1)
                    .map(point -> point.get(key))
                    .filter(value -> value != null && !value.isJsonNull())
                    .mapToDouble(JsonElement::getAsDouble);
        }

        void requirePassed() {
            BenchFailure.require(json.get("passed").getAsBoolean(), "loam-sim found %s", json.get("problems"));
        }
    }

    private final LoamServer server;
    private final Path report;
    private final Jvm jvm;

    Sim(LoamServer server, String arguments) throws IOException {
        this.server = server;
        report = Files.createTempFile(server.site().file("."), "report-", ".json");
        jvm = server.site().launch("loam-sim " + arguments + " --report " + report.getFileName());
    }

    boolean isRunning() {
        return jvm.process().isAlive();
    }

    void awaitPlayers(int players) throws IOException {
        Waits.until(
                () -> {
                    jvm.requireAlive();
                    return server.metrics().sum("loam_players") >= players;
                },
                Duration.ofMillis(200),
                players + " players");
    }

    Result finish() throws IOException {
        Waits.get(jvm.process().onExit(), "the end of loam-sim");
        BenchFailure.require(Files.size(report) > 0, "loam-sim wrote no report; see its log");
        return new Result(JsonParser.parseString(Files.readString(report)).getAsJsonObject());
    }

    @Override
    public void close() {
        jvm.close();
    }
}
