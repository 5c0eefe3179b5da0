package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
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
}
