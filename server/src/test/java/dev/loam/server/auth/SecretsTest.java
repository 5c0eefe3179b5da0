package dev.loam.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
    @TempDir
    Path data;

    @Test
    void onlyTheOwnerCanReadTheSecrets() throws IOException {
        Files.writeString(data.resolve("admin.token.tmp"), "left by a crash");
        Secrets.open(data);
        for (String file : List.of("admin.token", "token.secret")) {
            assertThat(Files.getPosixFilePermissions(data.resolve(file)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(data).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void thoseWhoStartTogetherShareOneSecret() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        Callable<String> open = () -> Secrets.open(data.resolve("new")).adminToken();
        for (Future<String> token : threads.invokeAll(Collections.nCopies(8, open))) {
            assertThat(token.get()).isEqualTo(open.call());
        }
        threads.shutdown();
    }

    @Test
    void onlyTheWholeAdminTokenPasses() throws IOException {
        Secrets secrets = Secrets.open(data);
        String token = secrets.adminToken();
        assertThat(secrets.isAdminToken(token)).isTrue();
        assertThat(List.of(
                        "",
                        token.substring(1),
                        token + "0",
                        Files.readString(data.resolve("token.secret")).strip()))
                .noneMatch(secrets::isAdminToken);
    }

    @Test
    void anOperatorsOwnSecretIsTakenUnlessItIsWeak() throws IOException {
        Files.writeString(data.resolve("admin.token"), "\uFEFF" + "a".repeat(32) + "\r\n");
        assertThat(Secrets.open(data).adminToken()).isEqualTo("a".repeat(32));
        Files.writeString(data.resolve("admin.token"), "hunter2");
        assertThatThrownBy(() -> Secrets.open(data))
                .hasMessageContaining("at least 32")
                .hasMessageNotContaining("hunter2");
    }
}
