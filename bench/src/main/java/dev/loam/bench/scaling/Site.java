package dev.loam.bench.scaling;

import dev.loam.bench.rig.Jvm;
import dev.loam.protocol.admin.ServerInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A data folder, and the database if it has one, on which commands are run as a user runs them. */
record Site(Path project, Path data, Path logs, @Nullable Postgres database) {
    Site in(String folder, @Nullable Postgres other) {
        return new Site(project, data.resolveSibling(folder), logs, other);
    }

    /** The line is split at spaces. */
    Jvm launch(String program, String line) throws IOException {
        ProcessBuilder command =
                new ProcessBuilder(project.resolve("bin").resolve(program).toString());
        command.command().addAll(List.of(line.split(" ", -1)));
        command.command().addAll(List.of("--data", data.toString()));
        command.environment().putAll(database == null ? Map.of() : database.environment());
        return new Jvm(command, logs.resolve("scaling-" + data.getFileName() + ".log"), false);
    }

    void run(String line) throws IOException {
        try (Jvm command = launch("loam", line)) {
            command.awaitSuccess();
        }
    }

    Server serve(String... settings) throws IOException {
        Jvm jvm = launch(
                "loam",
                Stream.concat(
                                Stream.of("network.port=0", "network.websocket_port=0", "ops.port=0", "world.seed=1"),
                                Stream.of(settings))
                        .collect(Collectors.joining(" --set ", "serve --set ", "")));
        jvm.awaitReady(() -> Files.exists(data.resolve(ServerInfo.FILE))
                && ServerInfo.read(data).pid() == jvm.process().pid());
        return new Server(this, jvm, ServerInfo.read(data));
    }
}
