package dev.loam.bench.loam;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.loam.bench.rig.Bot;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Receipts;
import dev.loam.bench.rig.Server;
import dev.loam.bench.rig.Workshop;
import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.PinnedTrust;
import dev.loam.protocol.admin.ServerInfo;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.net.ssl.HttpsURLConnection;

/** A running {@code loam serve}. Owned by the main thread. */
public final class LoamServer implements Server {
    record TokenRequest(List<String> names, List<String> scopes, long ttlSeconds) {}

    private final Jvm jvm;
    private final Path data;
    private final Workshop workshop;
    private final ServerInfo info;
    private final List<String> tokens = new ArrayList<>();
    private boolean webSocket;

    LoamServer(Jvm jvm, Path data, Workshop workshop) throws IOException {
        this.jvm = jvm;
        this.data = data;
        this.workshop = workshop;
        jvm.awaitReady(() -> Files.exists(data.resolve(ServerInfo.FILE))
                && ServerInfo.read(data).pid() == jvm.process().pid()
                && open(ServerInfo.read(data), "/readyz").getResponseCode() == HttpURLConnection.HTTP_OK);
        info = ServerInfo.read(data);
    }

    @Override
    public Jvm jvm() {
        return jvm;
    }

    @Override
    public void admit(int bots) throws IOException {
        if (tokens.size() >= bots) {
            return;
        }
        TokenRequest request = new TokenRequest(
                IntStream.range(tokens.size(), bots)
                        .mapToObj(number -> "bench" + number)
                        .toList(),
                List.of(Scope.FLY.wireName(), Scope.TELEPORT.wireName()),
                Duration.ofHours(1).toSeconds());
        AdminClient.local(data)
                .post("/api/tokens", request, JsonObject.class)
                .getAsJsonArray("tokens")
                .forEach(token -> tokens.add(token.getAsString()));
    }

    @Override
    public Bot join(int number, Position at, int viewBlocks, Receipts receipts) {
        ClientOptions options = player(number, at).viewDistance(viewBlocks).trackPlayers(Receipts.isWatcher(number));
        return new LoamBot(options, at, viewBlocks, receipts);
    }

    /** For a bot that has been admitted. */
    public ClientOptions player(int number, Position at) {
        ClientOptions options = WorldClient.to(info.gameHost(), webSocket ? info.websocketPort() : info.gamePort())
                .token(tokens.get(number))
                .start(at)
                .loops(workshop.botLoop());
        if (webSocket) {
            options.webSocket();
        }
        if (info.gameTls()) {
            options.pinnedTls(Objects.requireNonNull(info.fingerprint()));
        }
        return options;
    }

    @Override
    public Counters counters() throws IOException {
        Metrics metrics = metrics();
        return new Counters(
                (long) metrics.sum("loam_ticks_total"),
                (long) metrics.sum("loam_chunk_loads_total", "source=\"generator\""),
                (long) metrics.sum("loam_chunk_loads_total", "source=\"disk\""));
    }

    /** For the bots that join from now on. */
    public void useWebSocket(boolean use) {
        webSocket = use;
    }

    public Metrics metrics() throws IOException {
        try (InputStream body = open(info, "/metrics").getInputStream()) {
            return Metrics.parse(new String(body.readAllBytes(), UTF_8));
        }
    }

    /** Starts {@code bin/loam} or {@code bin/loam-sim} on this server's data folder. */
    public Jvm launch(String program, String... arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                workshop.project().resolve("bin").resolve(program).toString());
        command.command().addAll(List.of(arguments));
        command.command().addAll(List.of("--data", data.toString()));
        return new Jvm(command, workshop.log(program), false);
    }

    public Path newFile() throws IOException {
        return Files.createTempFile(workshop.scratch(), "report-", ".json");
    }

    private static HttpURLConnection open(ServerInfo info, String path) throws IOException {
        URI uri = URI.create((info.opsTls() ? "https://" : "http://") + info.opsHost() + ":" + info.opsPort() + path);
        var http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        http.setReadTimeout(60_000);
        if (http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(new PinnedTrust(Objects.requireNonNull(info.fingerprint()))
                    .sslContext()
                    .getSocketFactory());
            https.setHostnameVerifier((_, _) -> true); // The pin identifies the server.
        }
        return http;
    }
}
