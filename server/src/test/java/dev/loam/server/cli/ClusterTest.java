package dev.loam.server.cli;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.loam.client.ClientOptions;
import dev.loam.client.LocalWorld;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.admin.Json;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.DatabaseLink;
import dev.loam.server.LogLines;
import dev.loam.server.Postgres;
import dev.loam.server.TestServer;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.Key;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.embed.Inside;
import dev.loam.server.embed.LoamServer;
import dev.loam.server.embed.StartException;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.ops.Links;
import dev.loam.server.world.WorldStatus;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several servers in this process, on one database, as players and operators meet them. */
@Tag("system")
class ClusterTest {
    private static final BlockPos GROUND = new BlockPos(0, -1, 0);
    private static final Key<Long> COINS = Key.ofLong("test.coins").shared();

    private final Postgres postgres = new Postgres();
    private final List<AutoCloseable> open = new ArrayList<>();

    @TempDir
    Path dir;

    private record Node(LoamServer server, Cli cli) {
        ClientOptions player(String token) {
            ServerInfo info = server.info();
            ClientOptions options =
                    WorldClient.to(info.gameHost(), info.gamePort()).token(token);
            return info.gameTls() ? options.pinnedTls(info.fingerprint()) : options;
        }

        WorldStatus status() {
            return Inside.worlds(server).get("main").status();
        }

        boolean runs(String world) {
            return server.worlds().contains(world);
        }

        int readiness() throws IOException {
            return get("/readyz").getResponseCode();
        }

        String scrape() throws IOException {
            return new String(get("/metrics").getInputStream().readAllBytes(), UTF_8);
        }

        private HttpURLConnection get(String path) throws IOException {
            URI address = URI.create("http://127.0.0.1:" + server.info().opsPort() + path);
            return (HttpURLConnection) address.toURL().openConnection();
        }
    }

    @AfterEach
    void close() throws Exception {
        Collections.reverse(open);
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    @Test
    void aStandbyIsReadyAndLeadsPlayersAndCommandsToTheOwner() throws Exception {
        Node a = start("a");
        Node b = start("b");
        String token = b.cli.ok("token ada");
        WorldClient ada = join(b.player(token));
        WorldClient web = join(WorldClient.to("127.0.0.1", b.server.info().websocketPort())
                .webSocket()
                .token(a.cli.ok("token web")));

        assertThat(b.readiness()).isEqualTo(200);
        assertThat(b.server.worlds()).isEmpty();
        assertThat(metricsIn(b.scrape(), "^# TYPE (loam_(?:cluster|database)_\\w+)"))
                .isNotEmpty()
                .hasSameElementsAs(metricsIn(Files.readString(Path.of("../docs/scaling.md")), "^\\| `(loam_\\w+)`"));
        b.cli.ok("block set 0 -1 0 stone");
        until(() -> blockOf(ada).equals("stone") && blockOf(web).equals("stone"));
        assertThat(b.cli.ok("players")).contains("ada", "web");
        assertThat(b.cli.ok("worlds")).contains("main");
        assertThat(b.cli.fails(2, "block set 0 -1 0 cheese")).contains("cheese");
        assertThat(b.cli.fails(1, "status --world moon")).contains("no world 'moon'");
        until(() -> b.cli.ok("servers").matches("(?s).*\na .* serving +2 +main\nb \\* .* standby .*"));
        assertThat(b.cli.fails(1, "backup", dir.resolve("backups"))).contains("pg_dump");

        b.cli.ok("kick web");
        assertThat(await(web.disconnected()).reason()).isEqualTo(Disconnect.Reason.KICKED);
        b.cli.ok("ban ada --reason", "'); DELETE FROM loam_ban; --");
        assertThat(await(ada.disconnected()).reason()).isEqualTo(Disconnect.Reason.BANNED);
        assertThatThrownBy(() -> join(a.player(token))).hasMessageContaining("DELETE FROM");
        assertThatThrownBy(() -> join(b.player(token))).hasMessageContaining("banned");
        a.cli.ok("unban ada");
        assertThat(b.cli.ok("bans")).doesNotContain("ada");
        join(b.player(token));
    }

    @Test
    void worldsSpreadOverTheServersThatJoin() throws Exception {
        String[] worlds = {"worlds.x.world.generator=void", "worlds.y.world.generator=void"};
        List<Node> nodes = List.of(start("a", worlds), start("b", worlds), start("c", worlds));

        until(() -> nodes.stream().allMatch(node -> node.server.worlds().size() == 1));
        assertThat(nodes.get(0).runs("main")).isTrue();
        until(() -> nodes.get(0).server.meters().find("loam.players").gauges().size() == 1);
        until(() -> nodes.get(2).cli.json("worlds").getAsJsonArray("worlds").size() == 3);
    }

    @Test
    void aPlayersDataGoesAlongFromServerToServerAndOutlivesTheirToken() throws Exception {
        Node a = start("a");
        Node b = startWithSpace(a);
        Queue<String> tokens = new ArrayDeque<>(List.of(a.cli.ok("token ada")));
        WorldClient ada = join(a.player("").tokens(() -> Objects.requireNonNullElse(tokens.poll(), "expired")));

        for (int trip = 1; trip <= 6; trip++) {
            String to = trip % 2 == 1 ? "space" : "main";
            assertThat(await(ada.request("earn", ByteString.copyFromUtf8(to))).getStatus())
                    .isEqualTo(EditResult.Status.COMMITTED);
            long earned = trip;
            until(() -> worldOf(ada).equals(to) && coinsOf(ada) == earned);
        }
        assertThat(a.cli.fails(2, "send ada space 3 99999 -5")).contains("is outside world space");
        assertThat(a.cli.fails(2, "send ada space 3 4 -5 --face 2")).contains("space is flat");
        assertThat(b.cli.fails(2, "send ada main 3 99999 -5")).contains("is outside world main");
        b.cli.ok("send ada space 3 4 -5");
        until(() -> worldOf(ada).equals("space") && coinsOf(ada) == 6);
        assertThat(ada.position().block()).isEqualTo(new BlockPos(3, 4, -5));
        assertThat(a.cli.ok("players")).doesNotContain("ada");
    }

    @Test
    void aLinkLogsInOnceAtAnyServer() throws Exception {
        Node a = start("a");
        Node b = start("b");
        until(() -> a.cli.ok("servers").contains("standby"));
        String play = b.cli.ok("play ada").replaceFirst(".*#code=", "");
        String map = b.cli.ok("map").replaceFirst(".*#code=", "");
        int web = a.server.info().websocketPort();

        assertThat(trade(a.server.info().opsPort(), "/play/login", play)).contains("there is nothing at");
        String token =
                Json.read(trade(web, "/play/login", play), Links.Login.class).token();

        assertThat(join(a.player(token)).welcome().getPlayerName()).isEqualTo("ada");
        assertThat(trade(web, "/play/login", play)).contains("has been used");
        assertThat(trade(b.server.info().websocketPort(), "/play/login", play)).contains("has been used");
        assertThat(trade(web, "/play/login", map)).contains("has been used");
        assertThat(trade(a.server.info().opsPort(), "/map/login", map))
                .contains(Files.readString(a.cli.data().resolve("admin.token")).strip());
    }

    @Test
    void aPlayerWhoseWorldHasNoServerIsNotTakenIntoAnother() throws Exception {
        Node b = start("b", "worlds.space.world.generator=void");
        join(b.player(b.cli.ok("token ada --scope teleport")).world("space"));
        b.server.close();
        Node a = start("a");

        assertThatThrownBy(() -> join(a.player(a.cli.ok("token ada"))))
                .hasMessageContaining("no server runs world 'space'");
    }

    @Test
    void aPlayerIsOnlineOnceHoweverLoginsRaceAndNoCoinIsLostOrDoubled() throws Exception {
        Node a = start("a");
        Node b = startWithSpace(a);
        String token = a.cli.ok("token ada --scope teleport");
        WorldClient first = join(a.player(token));
        join(b.player(token).world("space"));
        assertThat(await(first.disconnected()).reason()).isEqualTo(Disconnect.Reason.REPLACED);

        AtomicLong acknowledged = new AtomicLong();
        AtomicLong unknown = new AtomicLong();
        await(CompletableFuture.allOf(
                earnAgainAndAgain(a.player(token).world("main"), acknowledged, unknown),
                earnAgainAndAgain(b.player(token).world("space"), acknowledged, unknown)));

        WorldClient last = join(a.player(token));
        assertThat(acknowledged).hasPositiveValue();
        until(() -> coinsOf(last) > 0);
        assertThat(coinsOf(last)).isBetween(acknowledged.get(), acknowledged.get() + unknown.get());
    }

    @Test
    void aDrainAndAStopHandOverPlayersAndTicketsUnderOneCertificate() throws Exception {
        Node a = start("a", "tls.mode=on");
        assertThat(a.cli.fails(1, "drain")).contains("no other server can take world 'main'");
        Node b = start("b", "tls.mode=on");
        a.cli.ok("ticket add 40 40 --owner farm");
        WorldClient ada = join(a.player(a.cli.ok("token ada")));
        await(ada.setBlock(GROUND, ada.world().blockId("stone")));
        until(() -> a.cli.ok("servers").contains("standby"));

        LocalWorld before = ada.world();
        assertThat(a.cli.ok("drain")).endsWith("main to b.");
        assertThat(b.runs("main")).isTrue();
        assertThat(a.cli.ok("ticket list")).contains("farm");
        awaitNewView(ada, before);
        assertThat(blockOf(ada)).isEqualTo("stone");

        before = ada.world();
        b.server.close();
        assertThat(await(b.server.stopped())).isTrue();
        awaitNewView(ada, before);
        assertThat(await(ada.setBlock(GROUND, 0)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
        until(() -> a.cli.json("servers").getAsJsonArray("servers").size() == 1);

        a.server.close();
        assertThat(await(ada.disconnected()).reason()).isEqualTo(Disconnect.Reason.SERVER_STOPPING);
    }

    @Test
    void whileTheDatabaseIsAwayPlayersStayAndEditsAreRefusedAndThenAllResumes() throws Exception {
        DatabaseLink link = link();
        Node a = start("a", link.settings());
        WorldClient ada = join(a.player(a.cli.ok("token ada")));
        LocalWorld world = ada.world();

        link.cut();
        until(() -> a.status().storageFailure() != null);
        EditResult refused = await(ada.setBlock(GROUND, 0));
        assertThat(refused.getStatus()).isEqualTo(EditResult.Status.STORAGE_UNAVAILABLE);
        assertThat(refused.getDetail()).contains("storage");
        assertThat(a.readiness()).isEqualTo(503);
        assertThat(a.cli.ok("block get 0 -1 0")).isEqualTo("grass");
        assertThatThrownBy(() -> join(a.player(a.cli.ok("token bob")))).hasMessageContaining("storage");

        link.mend();
        until(() -> await(ada.setBlock(GROUND, 0)).getStatus() == EditResult.Status.COMMITTED);
        until(() -> a.readiness() == 200);
        assertThat(ada.world()).isSameAs(world);
    }

    @Test
    void anOwnerThatIsCutOffAcknowledgesNothingAndLaterSendsItsPlayersOn() throws Exception {
        DatabaseLink link = link();
        Node a = start("a", link.settings(), "cluster.lease=2s");
        WorldClient ada = join(a.player(a.cli.ok("token ada")));
        LocalWorld before = ada.world();
        link.cut();
        Node b = start("b", "cluster.lease=2s");

        until(() -> b.runs("main"));
        b.cli.ok("block set 0 -1 0 stone");
        until(() -> a.status().storageFailure() != null);
        assertThat(await(ada.setBlock(GROUND, 0)).getStatus()).isEqualTo(EditResult.Status.STORAGE_UNAVAILABLE);

        link.mend();
        awaitNewView(ada, before);
        assertThat(blockOf(ada)).isEqualTo("stone");
    }

    @Test
    void anEditThatChangesNothingIsNotAcknowledgedByAFormerOwner() throws Exception {
        Node a = start("a");
        WorldClient ada = join(a.player(a.cli.ok("token ada")));
        assertThat(await(ada.request("nothing", ByteString.EMPTY)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
        // This fences its writes as a takeover would, but in a way that its heartbeat cannot see.
        postgres.query("UPDATE loam_lease SET last_write = last_write + 1000000");

        CompletableFuture<EditResult> answer = ada.request("nothing", ByteString.EMPTY);
        until(() -> a.status().storageFailure() != null);
        assertThat(answer.getNow(EditResult.getDefaultInstance()).getStatus())
                .isNotEqualTo(EditResult.Status.COMMITTED);
        postgres.query("UPDATE loam_lease SET last_write = 0");
    }

    @Test
    void aFolderWithAWorldOfItsOwnKeepsItsOldSecrets() throws Exception {
        start("b", List.of()).server.close();
        String own = Files.readString(dir.resolve("b/token.secret"));
        start("a");
        start("b");
        assertThat(dir.resolve("b/token.secret")).hasSameTextualContentAs(dir.resolve("a/token.secret"));
        assertThat(dir.resolve("b/token.secret.own")).hasContent(own);
        assertThat(dir.resolve("a/token.secret.own")).doesNotExist();
    }

    @Test
    void aSecretThatIsReplacedOnOneServerIsReplacedOnAll() throws Exception {
        Node a = start("a");
        Node b = start("b");
        String old = a.cli.ok("token ada");
        Path secret = a.cli.data().resolve("token.secret");
        String before = Files.readString(secret);
        assertThat(b.cli.data().resolve("admin.token"))
                .hasSameTextualContentAs(a.cli.data().resolve("admin.token"));

        Files.delete(b.cli.data().resolve("token.secret"));
        until(() -> !Files.readString(secret).equals(before));
        until(() -> await(
                a.player(old).connect().thenAccept(WorldClient::close).handle((none, refusal) -> refusal != null)));
        join(a.player(b.cli.ok("token ada")));
    }

    @Test
    void aDumpOfARunningClusterRestoresWithItsWorldsAndKeys() throws Exception {
        Node a = start("a", "cluster.lease=2s");
        a.cli.ok("block set 0 -1 0 stone");
        Node restored = start("restored", postgres.dumpAndRestore().settings(), "cluster.lease=2s");

        until(() -> restored.runs("main"));
        assertThat(blockOf(join(restored.player(a.cli.ok("token ada"))))).isEqualTo("stone");
    }

    @Test
    void aWorldThatCannotStartOnItsHeirIsPassedOn() throws Exception {
        Node a = start("a");
        assertThatThrownBy(() -> start("wrong", "world.generator=void")).hasMessageContaining("was created with flat");
        Node broken = start("broken");
        Files.writeString(
                Files.createDirectory(broken.cli.data().resolve("modules")).resolve("bad.jar"), "no jar");
        until(() -> a.cli.ok("servers").contains("standby"));

        try (LogLines log = new LogLines()) {
            a.server.close();
            List<String> lines = new ArrayList<>();
            until(() -> lines.addAll(log.take()) && lines.toString().contains("Cannot start world 'main'"));
        }
        Node c = start("c");
        until(() -> c.runs("main"));
    }

    private Node start(String name, String... settings) throws StartException {
        return start(name, postgres.settings(), settings);
    }

    private Node start(String name, List<String> database, String... settings) throws StartException {
        List<String> sets = new ArrayList<>(TestServer.FREE_PORTS);
        sets.addAll(database);
        sets.addAll(List.of("cluster.name=" + name, "cluster.lease=1m", "world.generator=flat", "loading.distance=32"));
        sets.addAll(List.of(settings));
        LoamServer server =
                LoamServer.start(dir.resolve(name), new ConfigSource(null, Map.of(), sets), List.of(ClusterTest::bank));
        open.add(server);
        return new Node(server, new Cli(dir.resolve(name)));
    }

    /** Only the new server names the world, and yet the first sends players there. */
    private Node startWithSpace(Node first) throws StartException {
        Node node = start("b", "worlds.space.world.generator=void");
        until(() -> node.runs("space") && first.cli.ok("servers").contains("space"));
        return node;
    }

    private static String trade(int port, String path, String code) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Duration.ofSeconds(30))
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(new Links.Link(code))))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }

    private static List<String> metricsIn(String text, String regex) {
        return Pattern.compile(regex, Pattern.MULTILINE)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private DatabaseLink link() throws IOException {
        DatabaseLink link = new DatabaseLink(postgres);
        open.add(link);
        return link;
    }

    private WorldClient join(ClientOptions options) {
        WorldClient client = await(options.connect());
        open.add(client);
        await(client.wholeView());
        return client;
    }

    /** A request earns a coin, and then sends the player to the world that it names, if any. */
    private static GameModule bank() {
        return new TestModule(setup -> {
            setup.onRequest("nothing", (world, player, payload) -> {});
            setup.onRequest("earn", (world, player, to) -> {
                player.data().set(COINS, player.data().get(COINS).orElse(0L) + 1);
                if (to.length > 0) {
                    player.moveTo(new String(to, UTF_8), null);
                }
            });
        });
    }

    private static CompletableFuture<Void> earnAgainAndAgain(
            ClientOptions login, AtomicLong acknowledged, AtomicLong unknown) {
        Runnable sessions = () -> {
            for (int session = 0; session < 8; session++) {
                WorldClient client = await(login.connect().exceptionally(replaced -> null));
                for (int coin = 0;
                        client != null && coin < 3 && !client.disconnected().isDone();
                        coin++) {
                    EditResult result =
                            await(client.request("earn", ByteString.EMPTY).exceptionally(cutOff -> null));
                    if (result == null) {
                        unknown.incrementAndGet();
                    } else if (result.getStatus() == EditResult.Status.COMMITTED) {
                        acknowledged.incrementAndGet();
                    }
                }
                Optional.ofNullable(client).ifPresent(WorldClient::close);
            }
        };
        return CompletableFuture.runAsync(sessions, task -> new Thread(task).start());
    }

    private static void awaitNewView(WorldClient client, LocalWorld before) {
        until(() -> client.world() != before);
        await(client.wholeView());
    }

    private static String blockOf(WorldClient client) {
        return client.world().info().getBlocks(client.world().block(GROUND).orElseThrow());
    }

    private static String worldOf(WorldClient client) {
        return client.world().info().getName();
    }

    private static long coinsOf(WorldClient client) {
        return client.data()
                .ofPlayer(COINS.name())
                .map(bytes -> COINS.decode(bytes.toByteArray()))
                .orElse(0L);
    }
}
