package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class ArchiveTest {
    @Test
    void unpackedElsewhereItServesPlayersAndKeepsTheirEdits(@TempDir Path temporary) throws Exception {
        Path folder = Files.createDirectory(temporary.resolve("my server"));
        Release release = new Release(folder);
        assertThat(release.file("docs/operations.md")).exists();
        assertThat(release.file("protocol/src/main/proto/loam/v1/server.proto")).exists();

        try (Program server = release.serve()) {
            release.awaitStart(server);
            release.run("loam-sim build --bots 2 --edits 5 --view 64 --ledger ledger --report built.json");
            server.terminate();
            server.expect(0);
        }
        JsonObject built = JsonParser.parseString(Files.readString(folder.resolve("built.json")))
                .getAsJsonObject();
        assertThat(built.get("edits_acked").getAsInt()).isEqualTo(10);

        try (Program server = release.serve()) {
            release.awaitStart(server);
            release.run("loam-sim verify --bots 2 --ledger ledger");
        }
    }

    @Test
    @Tag("system")
    void commandsUseTheArchiveOfClassesAndQuietlyDoWithoutOneThatNoLongerFits(@TempDir Path folder) throws Exception {
        Release release = new Release(folder);
        ProcessBuilder rehearsal = release.command("loam-cds");
        rehearsal.environment().put("LOAM_WORLD_GENERATOR", "one that would stop a server");
        Program.run(rehearsal);
        try (Stream<Path> files = Files.list(release.file("lib"))) {
            assertThat(files.map(Path::toString).filter(name -> !name.endsWith(".jar")))
                    .singleElement()
                    .asString()
                    .endsWith(".jsa");
        }
        assertThat(sourceOfMain(release, folder)).contains("shared objects file");

        Files.setLastModifiedTime(release.file("lib/loam-server.jar"), FileTime.fromMillis(0));
        assertThat(sourceOfMain(release, folder)).contains("loam-server.jar");
    }

    private static String sourceOfMain(Release release, Path folder) throws Exception {
        ProcessBuilder command = release.command("loam token ada");
        command.environment().put("JAVA_OPTS", "-Xlog:class+load:file=classes.log::filecount=0");
        assertThat(Program.run(command)).hasLineCount(1);
        return Files.readAllLines(folder.resolve("classes.log")).stream()
                .filter(line -> line.contains("cli.Main source"))
                .findAny()
                .orElseThrow();
    }
}
