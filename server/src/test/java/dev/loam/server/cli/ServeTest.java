package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.Json;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.TestServer;
import dev.loam.server.embed.StartException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeTest {
    private static final String SERVE = "serve --set " + String.join(" --set ", TestServer.FREE_PORTS);

    @TempDir
    Path dir;

    private Cli loam;
    private Process process;

    @BeforeEach
    void chooseFolder() {
        loam = new Cli(dir.resolve("data"));
    }

    @AfterEach
    void endProcess() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Test
    void aMistakeInTheConfigurationStopsTheStartBeforeAnythingIsMade() throws IOException {
        Path file = Files.writeString(dir.resolve("loam.conf"), "\nloading.distanse = 64");

        assertThat(loam.fails(2, SERVE + " --config", file)).contains("distanse", "loam.conf:2", "loading.distance");
        assertThat(loam.fails(2, SERVE + " --set players.max=many")).contains("players.max", "--set");
        assertThat(loam.fails(2, SERVE + " --set loading.unload_distance=256")).contains("loading.unload_distance");
        assertThat(loam.data()).doesNotExist();
    }

    @Test
    void aPortInUseIsNamedWithItsKey() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (String key : List.of("network.port", "network.websocket_port", "ops.port", "ops.metrics_port")) {
                assertThat(loam.fails(1, SERVE + " --set " + key + "=" + taken.getLocalPort()))
                        .contains(key, "127.0.0.1:" + taken.getLocalPort(), "in use");
            }
        }
    }

    @Test
    void aFolderInUseOrAnotherSeedOrGeneratorStopsTheStart() throws StartException {
        try (TestServer first = new TestServer(loam.data(), "world.seed=7", "world.generator=flat")) {
            assertThat(loam.fails(1, SERVE)).contains(loam.data().toString(), "in use");
            assertThat(loam.ok("status")).contains("main");
        }
        assertThat(loam.fails(2, SERVE + " --set world.seed=8")).contains("world.seed is 8", "created with 7");
        assertThat(loam.fails(2, SERVE + " --set world.generator=void")).contains("world.generator is void", "flat");
    }

    @Test
    void anEngineThatFailsEndsTheCommandWithStatusOne() {
        var others = Thread.getAllStackTraces().keySet();
        var status = CompletableFuture.supplyAsync(() -> loam.run(SERVE).status(), task -> new Thread(task).start());
        awaitFile(ServerInfo.FILE);

        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("loam-world-main") && !others.contains(thread))
                .forEach(Thread::interrupt);

        assertThat(TestServer.await(status)).isEqualTo(1);
        assertThat(loam.data().resolve(ServerInfo.FILE)).doesNotExist();
    }

    @Test
    void sigtermSavesEverythingAndTheLogSaysWhereToConnectButHoldsNoSecret() throws Exception {
        launch(" --set tls.mode=on --set log.format=json");
        awaitFile(ServerInfo.FILE);
        ServerInfo info = ServerInfo.read(loam.data());
        loam.ok("block set 1 400 1 sand");
        assertThat(loam.ok("play")).startsWith("https://127.0.0.1:" + info.websocketPort() + "/play#code=");
        assertThat(loam.ok("play ada --at https://play.example/")).startsWith("https://play.example/play#code=");

        assertThat(terminate()).isZero();

        assertThat(dir.resolve("out")).isEmptyFile();
        String log = Files.readString(dir.resolve("log"));
        assertThat(log).contains("`loam play`").doesNotContain("code=");
        assertThat(log).contains(":" + info.gamePort(), "https://127.0.0.1:" + info.opsPort(), info.fingerprint());
        assertThat(log.lines())
                .allMatch(line -> Json.read(line, JsonObject.class).has("message"));
        for (String secret : List.of("admin.token", "token.secret")) {
            assertThat(log)
                    .doesNotContain(
                            Files.readString(loam.data().resolve(secret)).strip());
        }
        assertThat(loam.data().resolve(ServerInfo.FILE)).doesNotExist();
    }

    @Test
    void sigtermDuringTheFirstStartIsAnOrderlyStopToo() throws Exception {
        launch(" --play");
        awaitFile("");

        assertThat(terminate()).isZero();

        assertThat(dir.resolve("out")).content().contains("/play#code=");
        assertThat(loam.data().resolve(ServerInfo.FILE)).doesNotExist();
        try (TestServer next = new TestServer(loam.data())) {
            assertThat(next.status().tickets()).isEqualTo(1);
        }
    }

    private void launch(String options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dsun.misc.unsafe.memory.access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of((SERVE + options + " --data").split(" ")));
        command.add(loam.data().toString());
        process = new ProcessBuilder(command)
                .redirectOutput(dir.resolve("out").toFile())
                .redirectError(dir.resolve("log").toFile())
                .start();
    }

    private void awaitFile(String name) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(() -> Files.exists(loam.data().resolve(name)));
    }

    private int terminate() throws InterruptedException {
        process.destroy();
        assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
        return process.exitValue();
    }
}
