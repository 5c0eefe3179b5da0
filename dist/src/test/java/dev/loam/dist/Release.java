package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.protocol.admin.ServerInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The release archive, unpacked in a folder that is also where its commands run. */
final class Release {
    private final Path folder;

    Release(Path folder) throws IOException {
        this.folder = folder;
        Program.run("tar", "-xzf", System.getProperty("archive"), "-C", folder.toString());
    }

    Path file(String name) {
        return folder.resolve("loam").resolve(name);
    }

    /** A command from its bin folder. The line's words are apart by one space. */
    ProcessBuilder command(String line) {
        List<String> words = List.of(line.split(" ", -1));
        ProcessBuilder builder = new ProcessBuilder(file("bin/" + words.get(0)).toString()).directory(folder.toFile());
        builder.command().addAll(words.subList(1, words.size()));
        builder.environment().clear();
        builder.environment().put("PATH", System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return builder;
    }

    String run(String line) throws IOException {
        return Program.run(command(line));
    }

    /** Starts a small server on free ports of loopback. */
    Program serve() throws IOException {
        return new Program(command("loam serve --config loam/config/small.conf"
                + " --set network.port=0 --set network.websocket_port=0 --set ops.port=0"));
    }

    ServerInfo awaitStart(Program server) throws IOException {
        Path data = folder.resolve("data");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(Files.exists(data.resolve(ServerInfo.FILE)))
                        .as(server.errors())
                        .isTrue());
        return ServerInfo.read(data);
    }
}
