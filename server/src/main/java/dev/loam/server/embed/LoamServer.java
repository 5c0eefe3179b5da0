package dev.loam.server.embed;

import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.auth.Authenticator;
import dev.loam.server.auth.Secrets;
import dev.loam.server.auth.Tls;
import dev.loam.server.auth.TokenIssuer;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.Settings;
import dev.loam.server.net.GameListener;
import dev.loam.server.net.GameLoops;
import dev.loam.server.net.Gate;
import dev.loam.server.ops.BlockRoutes;
import dev.loam.server.ops.ConfigRoutes;
import dev.loam.server.ops.Metrics;
import dev.loam.server.ops.OpsServer;
import dev.loam.server.ops.PlaySite;
import dev.loam.server.ops.PlayerRoutes;
import dev.loam.server.ops.PregenRoutes;
import dev.loam.server.ops.Router;
import dev.loam.server.ops.StatusRoutes;
import dev.loam.server.ops.TicketRoutes;
import dev.loam.server.ops.TokenRoutes;
import dev.loam.server.ops.Worlds;
import dev.loam.server.ops.map.MapRoutes;
import dev.loam.server.ops.map.Tiles;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.stream.StreamMetrics;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A whole server, and all that an embedding program needs. Any thread may call it. Parts start in the order written
 * here, and stop in the reverse.
 */
public final class LoamServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LoamServer.class);

    private final Parts parts;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final Metrics metrics;
    private final RunningWorlds running;
    private final PlaySite play;
    private final ServerInfo info;

    private LoamServer(Path dataDir, ConfigSource source, List<Supplier<GameModule>> ownModules, Parts parts)
            throws StartException, IOException, StorageException {
        this.parts = parts;
        Settings settings = source.load();
        ServerConfig config = settings.config();
        MemoryBudget memory = MemoryBudget.of(config.memoryLimitBytes());
        ServerConfig.Network network = config.network();

        Deployment deployment = parts.add(
                config.database() == null ? new Alone(dataDir, config, memory) : Clustered.open(dataDir, config));
        Secrets secrets = Secrets.open(deployment.path());
        Tls certificates = Tls.open(config.tls(), deployment.path());
        Ports ports = new Ports(certificates);
        metrics = parts.add(new Metrics());
        MeterRegistry meters = metrics.registry();

        LimitMetrics.bind(meters, config, memory, deployment.path(), certificates);
        OpsServer ops = parts.add(new OpsServer(metrics, secrets));
        Ports.Port opsPort = ports.openOps(ops, config.ops());

        BanList bans = new BanList(deployment.store());

        Authenticator authenticator = parts.add(new Authenticator(config.auth(), secrets));
        int pendingLogins = memory.pendingLogins(network.maxPendingLogins());
        GameLoops loops = parts.add(new GameLoops(
                Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
                new GameLoops.Limits(pendingLogins, memory.socketBytes(), network.idleTimeout()),
                new StreamMetrics(config.worldNames(), meters)));
        running = parts.add(new RunningWorlds(
                config, deployment.path(), ownModules, loops.audiences(), meters, memory.worldBytes()));
        Deployment.Finders finders = deployment.prepare(running, bans, meters);
        WorldRecords records =
                new WorldRecords(deployment.store(), config.world().name(), InstantSource.system());
        Gate gate = parts.add(
                new Gate(authenticator, bans, finders.directory(), records, config.maxPlayers(), pendingLogins));
        TokenIssuer issuer = new TokenIssuer(config.auth(), secrets);
        play = parts.add(new PlaySite(issuer, finders.peers(), config.database() != null));
        Ports.Game gamePorts =
                ports.openGame(network, play, tls -> parts.add(new GameListener(loops, gate, network, tls, meters)));
        info = ports.describe(gamePorts, opsPort);

        Router api = ops.routes();
        Worlds worlds = new Worlds(running::byName, finders.peers());
        StatusRoutes.addTo(api, worlds, info);
        TokenRoutes.addTo(api, issuer);
        play.addTo(api);
        PlayerRoutes.addTo(api, worlds, bans);
        BlockRoutes.addTo(api, worlds);
        TicketRoutes.addTo(api, worlds);
        PregenRoutes.addTo(api, worlds);
        MapRoutes.addTo(api, worlds, parts.add(new Tiles()), secrets);

        ConfigRoutes.addTo(api, worlds, source, settings, running::reconfigure);

        deployment.open(
                new Deployment.Front(() -> Ports.endpoint(config.cluster(), gamePorts), gate.whereabouts(), ops),
                parts);
        ops.started(running.statuses());
        info.write(deployment.path());
        parts.add(() -> Files.deleteIfExists(deployment.path().resolve(ServerInfo.FILE)));
        parts.add(ops::stopping);
        ports.announce();
    }

    /** Throws {@link dev.loam.server.config.ConfigException} for a mistake in the configuration. */
    public static LoamServer start(Path dataDir, ConfigSource source) throws StartException {
        return start(dataDir, source, List.of());
    }

    /** Starts with modules of the caller's own, beside those that are found. Each world gets its own instances. */
    public static LoamServer start(Path dataDir, ConfigSource source, List<Supplier<GameModule>> modules)
            throws StartException {
        Parts parts = new Parts();
        LoamServer server = null;
        try {
            server = new LoamServer(dataDir, source, modules, parts);
            server.stopIfEngineFails();
            return server;
        } catch (IOException | StorageException e) {
            throw StartException.failed("cannot start: " + Disk.explain(e), e);
        } finally {
            if (server == null) {
                parts.closeAll();
            }
        }
    }

    public ServerInfo info() {
        return info;
    }

    /** A link to the browser client that logs this player in, once, as {@code loam play} prints. */
    public String playLink(String name) {
        return PlaySite.url(info.webOrigin(), play.link(new PlaySite.Order(name, null)));
    }

    /** The names of the worlds that run on this server now. */
    public Set<String> worlds() {
        return running.byName().keySet();
    }

    /**
     * Runs code in a world as a module's callback would be run, and completes once what it changed is on disk. If it
     * throws, nothing is changed, and the future fails with that. It also fails if the world does not run here now.
     */
    public <T> CompletableFuture<T> call(String world, Function<GameWorld, T> callback) {
        World here = running.byName().get(world);
        if (here == null) {
            return CompletableFuture.failedFuture(
                    new IllegalArgumentException("no world '" + world + "' runs on this server"));
        }
        // Or whatever the caller adds would run on the world's thread.
        return here.admin().call(callback).whenCompleteAsync((result, failure) -> {});
    }

    /** A meter that is added here is served at {@code /metrics}. */
    public MeterRegistry meters() {
        return metrics.registry();
    }

    /** Completes once the server has stopped, by {@link #close} or by failing, with whether it saved everything. */
    public CompletableFuture<Boolean> stopped() {
        return stopped.copy();
    }

    /** Stops in order, and returns when that is done. Any thread may call it, more than once. */
    @Override
    public void close() {
        parts.closeAll();
        stopped.complete(running.savedEverything());
    }

    Map<String, World> engines() {
        return running.byName();
    }

    private void stopIfEngineFails() {
        running.onFailure(failure -> {
            LOG.error("The engine failed, so the server stops. Every acknowledged edit is on disk.", failure);
            close();
        });
    }
}
