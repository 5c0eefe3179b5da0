package dev.loam.server;

import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.Scope;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.api.GameModule;
import dev.loam.server.auth.Secrets;
import dev.loam.server.auth.TokenIssuer;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.embed.Inside;
import dev.loam.server.embed.LoamServer;
import dev.loam.server.embed.StartException;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldAdmin;
import dev.loam.server.world.WorldStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.awaitility.Awaitility;

/** A real server in this process, on free ports and real RocksDB, and the clients that a test connects to it. */
public final class TestServer implements AutoCloseable {
    public static final List<String> FREE_PORTS = List.of("network.port=0", "network.websocket_port=0", "ops.port=0");

    private final Path data;
    private final ConfigSource source;
    private final List<Supplier<GameModule>> modules;
    private final List<WorldClient> clients = new CopyOnWriteArrayList<>();
    private LoamServer server;

    /** Each setting is {@code KEY=VALUE}. */
    public TestServer(Path data, String... settings) throws StartException {
        this(data, List.of(), settings);
    }

    public TestServer(Path data, List<Supplier<GameModule>> modules, String... settings) throws StartException {
        this.modules = modules;
        List<String> sets = new ArrayList<>(FREE_PORTS);
        sets.addAll(List.of(settings));
        this.data = data;
        source = new ConfigSource(null, Map.of(), sets);
        server = LoamServer.start(data, source, modules);
    }

    /** The future's value, or a failed test if it takes far longer than anything should. */
    public static <T> T await(CompletableFuture<T> future) {
        return future.copy().orTimeout(30, TimeUnit.SECONDS).join();
    }

    /** Returns once the condition holds, or fails the test if that takes far longer than anything should. */
    public static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }

    public LoamServer server() {
        return server;
    }

    public World world(String name) {
        return Inside.worlds(server).get(name);
    }

    public WorldAdmin admin() {
        return world("main").admin();
    }

    public WorldStatus status() {
        return world("main").status();
    }

    /** The sum of a meter's series. */
    public double metric(String name) {
        return server.meters().get(name).meters().stream()
                .mapToDouble(meter -> meter.measure().iterator().next().getValue())
                .sum();
    }

    public String token(String name, Set<Scope> scopes) {
        try {
            return new TokenIssuer(source.load().config().auth(), Secrets.open(data))
                    .issue(name, scopes, Duration.ofHours(1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Options for a player with every scope. */
    public ClientOptions player(String name) {
        return player(name, server.info().gamePort());
    }

    /** The same, over WebSocket. */
    public ClientOptions webPlayer(String name) {
        return player(name, server.info().websocketPort()).webSocket();
    }

    private ClientOptions player(String name, int port) {
        ServerInfo info = server.info();
        ClientOptions options = WorldClient.to(info.gameHost(), port).token(token(name, EnumSet.allOf(Scope.class)));
        return info.gameTls() ? options.pinnedTls(info.fingerprint()) : options;
    }

    /** A client that is logged in, and that closes with this server. */
    public WorldClient connect(ClientOptions options) {
        WorldClient client = await(options.connect());
        clients.add(client);
        return client;
    }

    /** A player with every scope, whose view is whole. */
    public WorldClient join(String name) {
        WorldClient client = connect(player(name));
        await(client.wholeView());
        return client;
    }

    public void restart() throws StartException {
        close();
        server = LoamServer.start(data, source, modules);
    }

    @Override
    public void close() {
        server.close();
        clients.forEach(WorldClient::close);
        clients.clear();
    }
}
