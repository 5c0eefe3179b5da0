package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a password is given, rightly or wrongly, nothing that is printed or logged has any of it. */
class DatabaseSecretsTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/loam?user=u&password=qzx1",
                "jdbc:postgresql:loam?password=qzx1 qzx2\"qzx3&sslpassword=qzx4",
                "jdbc:postgresql://db:5432,[::1]:5433/loam?password=qzx1@qzx2"
            })
    void theSettingsShowTheDatabaseAndNoParameter(String url) {
        String shown = new Cli(dir).ok("config --set", "storage.url=" + url, "--set", "storage.password=qzx5");

        assertThat(shown).contains(url.substring(0, url.indexOf('?'))).doesNotContain("qzx");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://u:qzx1@127.0.0.1/loam",
                "jdbc:postgresql://u:qzx1?qzx2@127.0.0.1/loam",
                "jdbc:postgresql://127.0.0.1/loam;password=qzx1",
                "jdbc:postgresql://127.0.0.1/loam&password=qzx1",
                "jdbc:postgresql://127.0.0.1/loam?password=qzx1%qzx2",
                "jdbc:postgresql://127.0.0.1/loam?password=qzx1&qzx2",
                "host=127.0.0.1 password=qzx1"
            })
    void aWrongUrlIsRefusedWithoutBeingQuoted(String url) {
        assertThat(new Cli(dir).fails(2, "check --set", "storage.url=" + url))
                .contains("storage.url")
                .doesNotContain("qzx");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password = qzx1,qzx2",
                "password = \"qzx1\\qzx2\"",
                "password qzx1",
                "url = jdbc:postgresql:x?password=qzx1"
            })
    void aLineThatCannotBeParsedIsNotQuoted(String line) throws IOException {
        Path file = Files.writeString(dir.resolve("loam.conf"), "storage {\n  " + line + "\n}\n");

        assertThat(new Cli(dir).fails(2, "config --config", file))
                .contains("loam.conf", "quotes")
                .doesNotContain("qzx");
    }

    @Test
    void aUrlInTheWrongPlaceIsNotQuotedWhole() {
        String url = "jdbc:postgresql://db/loam?password=qzx1";

        assertThat(new Cli(dir).fails(2, "check", url)).doesNotContain("qzx");
        assertThat(new Cli(dir).fails(2, "check --set", "storage.uri=" + url)).doesNotContain("qzx");
    }
}
