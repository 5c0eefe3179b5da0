package dev.loam.server.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.TestServer;
import dev.loam.server.ops.TokenRoutes;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** {@code bin/loam serve} as a process of its own, which a test may signal, kill and start again. */
final class ServerProcess implements AutoCloseable {
    /** Far longer than anything should take, even at the lowest priority on a busy machine. */
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** For a server that lives a second or two. */
    static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    record Answer(int status, String body) {}

    private final Path loam;
    private final Path log;
    private final List<String> settings = new ArrayList<>(TestServer.FREE_PORTS);
    private List<String> wrapper = List.of();
    private String javaOptions = QUICK_START;
    private Function<Path, List<String>> storage = folder -> List.of();
    private Path data;
    private Process process;

    ServerProcess(Path scratch, String... settings) throws IOException {
        loam = Release.install(scratch.resolve("release"));
        log = scratch.resolve("server.log");
        this.settings.add("network.login_timeout=" + PATIENCE.toSeconds() + "s");
        this.settings.addAll(List.of(settings));
    }

    static void await(String what, Callable<Boolean> condition) {
        Awaitility.await(what)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(50))
                .atMost(PATIENCE)
                .until(condition);
    }

    /** The wrapper is a command that ends by becoming the one that follows it. */
    void runUnder(List<String> wrapper, String javaOptions) {
        this.wrapper = wrapper;
        this.javaOptions = javaOptions;
    }

    /** Gives more settings, for each data folder. */
    void storeIn(Function<Path, List<String>> storage) {
        this.storage = storage;
    }

    /** Returns at once. */
    void launch(Path data) throws IOException {
        this.data = data;
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(loam.toString(), "serve", "--data", data.toString()));
        Stream.concat(settings.stream(), storage.apply(data).stream())
                .forEach(setting -> command.addAll(List.of("--set", setting)));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", javaOptions));
        process = builder.start();
    }

    /** Returns once the server is ready. */
    void start(Path data) throws IOException {
        launch(data);
        awaitReady();
    }

    void awaitReady() {
        await("the server's start", () -> {
            assertThat(isAlive()).as(log()).isTrue();
            return Files.exists(data.resolve(ServerInfo.FILE))
                    && info().pid() == process.pid()
                    && get("/readyz").status == HttpURLConnection.HTTP_OK;
        });
    }

    /** SIGKILL. */
    void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    /** Such as STOP or CONT. */
    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** SIGTERM. Returns the exit status. */
    int terminate() throws InterruptedException {
        process.destroy();
        return awaitExit();
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return process.exitValue();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    Path data() {
        return data;
    }

    /** What the latest start has logged. */
    String log() throws IOException {
        return Files.readString(log);
    }

    AdminClient admin() throws IOException {
        return AdminClient.local(data).withTimeout(PATIENCE);
    }

    ClientOptions player(String name) throws IOException {
        Map<String, ?> order = Map.of("names", List.of(name), "scopes", List.of("edit", "fly", "teleport"));
        TokenRoutes.Tokens issued = admin().post("/api/tokens", order, TokenRoutes.Tokens.class);
        return WorldClient.to(info().gameHost(), info().gamePort())
                .token(issued.tokens().get(0))
                .loginTimeout(PATIENCE);
    }

    Answer get(String path) throws IOException {
        URI address = URI.create("http://127.0.0.1:" + info().opsPort() + path);
        HttpURLConnection http = (HttpURLConnection) address.toURL().openConnection();
        int status = http.getResponseCode();
        try (InputStream body = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            return new Answer(status, new String(body.readAllBytes(), UTF_8));
        }
    }

    /** The sum of the series that start so, of which there must be one at least. */
    double metric(String start) throws IOException {
        return get("/metrics")
                .body
                .lines()
                .filter(line -> line.startsWith(start + "{") || line.startsWith(start + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow();
    }

    /** A line of Linux's account of the process, such as {@code VmRSS}. */
    long memoryBytes(String field) throws IOException {
        return memoryBytes(process, field);
    }

    static long memoryBytes(Process process, String field) throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
            String line = lines.filter(l -> l.startsWith(field)).findAny().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) << 10;
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    private ServerInfo info() throws IOException {
        return ServerInfo.read(data);
    }
}
