package dev.loam.bench.loam;

import dev.loam.bench.rig.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A data folder, on which the programs in {@code bin} are run as a user runs them. They work in the folder above it.
 * Their lines are split at spaces, so a line names its files from there.
 */
public record Site(Path project, Path data, Path logs, Map<String, String> environment) {
    /** Another data folder beside this one. */
    public Site in(String folder) {
        return new Site(project, file(folder), logs, environment);
    }

    public Site with(Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        return new Site(project, data, logs, all);
    }

    /** What a line means by this name. */
    public Path file(String name) {
        return data.resolveSibling(name);
    }

    /** Has the launcher build what is stale, so that no start is charged for it. */
    public void build() throws IOException {
        run("loam config");
    }

    /** The line starts with the program's name. */
    public Jvm launch(String line) throws IOException {
        return new Jvm(command(line), log(), false);
    }

    /** Returns the standard output of a command that has succeeded. */
    public String run(String line) throws IOException {
        Path output = file("output.txt");
        try (Jvm jvm = new Jvm(command(line).redirectOutput(output.toFile()), log(), true)) {
            jvm.awaitSuccess();
        }
        return Files.readString(output);
    }

    /** Returns once the server is ready, on free ports. */
    public LoamServer serve(String... settings) throws IOException {
        String line = Stream.concat(
                        Stream.of("network.port=0", "network.websocket_port=0", "ops.port=0"), Stream.of(settings))
                .collect(Collectors.joining(" --set ", "loam serve --set ", ""));
        return new LoamServer(this, launch(line));
    }

    private ProcessBuilder command(String line) {
        ProcessBuilder command = new ProcessBuilder(line.split(" "));
        List<String> words = command.command();
        words.set(0, project.resolve("bin").resolve(words.getFirst()).toString());
        words.addAll(List.of("--data", data.toString()));
        command.environment().put("JAVA_HOME", Jvm.HOME.toString());
        command.environment().putAll(environment);
        return command.directory(file(".").toFile());
    }

    private Path log() {
        return logs.resolve(data.getFileName() + ".log");
    }
}
