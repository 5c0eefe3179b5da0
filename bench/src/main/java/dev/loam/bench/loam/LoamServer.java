package dev.loam.bench.loam;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.loam.bench.rig.Bot;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Receipts;
import dev.loam.bench.rig.Server;
import dev.loam.bench.rig.Waits;
import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.PinnedTrust;
import dev.loam.protocol.admin.ServerInfo;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.net.ssl.HttpsURLConnection;

/** A running {@code loam serve}. Its players are named {@code bench0} and up. Owned by the main thread. */
public final class LoamServer implements Server, AutoCloseable {
    private final Site site;
    private final Jvm jvm;
    private final ServerInfo info;
    private final List<String> admitted = new ArrayList<>();
    private boolean webSocket;

    LoamServer(Site site, Jvm jvm) throws IOException {
        this.site = site;
        this.jvm = jvm;
        jvm.awaitReady(
                () -> Files.exists(site.data().resolve(ServerInfo.FILE)) && isReady(ServerInfo.read(site.data())));
        info = ServerInfo.read(site.data());
    }

    public Site site() {
        return site;
    }

    @Override
    public Jvm jvm() {
        return jvm;
    }

    public AdminClient admin() throws IOException {
        return AdminClient.local(site.data());
    }

    /** For the players numbered from {@code first} to just below {@code end}. */
    public List<String> tokens(int first, int end, String... scopes) throws IOException {
        List<String> names =
                IntStream.range(first, end).mapToObj(number -> "bench" + number).toList();
        return admin()
                .post("/api/tokens", Map.of("names", names, "scopes", List.of(scopes)), JsonObject.class)
                .getAsJsonArray("tokens")
                .asList()
                .stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    @Override
    public void admit(int bots) throws IOException {
        if (admitted.size() < bots) {
            admitted.addAll(tokens(admitted.size(), bots, "fly", "teleport"));
        }
    }

    @Override
    public Bot join(int number, Position at, int viewBlocks, Receipts receipts) {
        ClientOptions options =
                player(admitted.get(number), at).viewDistance(viewBlocks).trackPlayers(Receipts.isWatcher(number));
        return new LoamBot(options, at, viewBlocks, receipts);
    }

    public ClientOptions player(String token, Position at) {
        ClientOptions options = WorldClient.to(info.gameHost(), webSocket ? info.websocketPort() : info.gamePort())
                .token(token)
                .start(at)
                .loops(Bot.LOOP);
        if (webSocket) {
            options.webSocket();
        }
        if (info.gameTls()) {
            options.pinnedTls(Objects.requireNonNull(info.fingerprint()));
        }
        return options;
    }

    /** Light clients that may edit, each with a whole view. */
    public List<WorldClient> gather(int count, int viewBlocks, IntFunction<BlockPos> place) throws IOException {
        List<WorldClient> clients = new ArrayList<>();
        for (String token : tokens(0, count, "edit", "teleport")) {
            ClientOptions login = player(token, Position.standingIn(place.apply(clients.size())));
            clients.add(Waits.get(login.light().viewDistance(viewBlocks).connect(), "a login"));
        }
        clients.forEach(client -> Waits.get(client.wholeView(), "a view"));
        return clients;
    }

    /** For the bots that join from now on. */
    public void useWebSocket(boolean use) {
        webSocket = use;
    }

    @Override
    public Counters counters() throws IOException {
        Metrics metrics = metrics();
        return new Counters(
                (long) metrics.sum("loam_ticks_total"),
                (long) metrics.sum("loam_chunk_loads_total", "source=\"generator\""),
                (long) metrics.sum("loam_chunk_loads_total", "source=\"disk\""));
    }

    public Metrics metrics() throws IOException {
        try (InputStream body = open("/metrics").getInputStream()) {
            return Metrics.parse(new String(body.readAllBytes(), UTF_8));
        }
    }

    /** A request that is not sent yet, to the port that has this path. */
    public HttpURLConnection open(String path) throws IOException {
        return open(info, path);
    }

    @Override
    public void close() {
        jvm.close();
    }

    /** A server that was killed leaves its file behind. */
    private boolean isReady(ServerInfo found) throws IOException {
        return found.pid() == jvm.process().pid()
                && open(found, "/readyz").getResponseCode() == HttpURLConnection.HTTP_OK;
    }

    private static HttpURLConnection open(ServerInfo info, String path) throws IOException {
        int port = path.startsWith("/play") ? info.websocketPort() : info.opsPort();
        URI uri = URI.create((info.opsTls() ? "https://" : "http://") + info.opsHost() + ":" + port + path);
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
