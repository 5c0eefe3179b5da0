package dev.loam.server.embed;

import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.auth.Authenticator;
import dev.loam.server.auth.Secrets;
import dev.loam.server.auth.Tls;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.net.GameListener;
import dev.loam.server.net.GameLoops;
import dev.loam.server.net.Gate;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.StorageException;
import dev.loam.server.stream.StreamMetrics;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A whole server. Parts start in the order written here, and stop in the reverse. */
public final class LoamServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LoamServer.class);

    private final Parts parts;
    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final RunningWorld running;
    private final ServerInfo info;

    private LoamServer(Path dataDir, ServerConfig config, Parts parts)
            throws StartException, IOException, StorageException {
        this.parts = parts;
        MemoryBudget memory = MemoryBudget.of(config.memoryLimitBytes());
        ServerConfig.Network network = config.network();
        String worldName = config.world().name();

        DataFolder folder = parts.add(DataFolder.open(dataDir, memory.storeBytes()));
        folder.bindMetrics(meters);
        OpenWorld open =
                OpenWorld.open(folder.store(), worldName, config.world().terrain(), InstantSource.system());
        BanList bans = new BanList(folder.store());
        Secrets secrets = Secrets.open(folder.path());
        Authenticator authenticator = parts.add(new Authenticator(config.auth(), secrets));
        Tls tls = Tls.open(config.tls(), folder.path());

        int pendingLogins = memory.pendingLogins(network.maxPendingLogins());
        GameLoops loops = parts.add(new GameLoops(
                Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
                new GameLoops.Limits(pendingLogins, memory.socketBytes(), network.idleTimeout()),
                new StreamMetrics(worldName, meters)));
        running = parts.add(new RunningWorld(config, open, loops.audiences(), meters, memory.worldBytes()));
        Gate gate = parts.add(new Gate(authenticator, bans, running.world(), pendingLogins));

        InetAddress gameHost = InetAddress.getByName(network.bind());
        SslContext gameTls = tls.contextFor(gameHost);
        GameListener listener = parts.add(new GameListener(loops, gate, network, gameTls, meters));
        int gamePort = bind(listener, new InetSocketAddress(gameHost, network.port()));

        String host = ServerInfo.hostToDial(gameHost);
        info = new ServerInfo(
                ProcessHandle.current().pid(), host, gamePort, 0, gameTls != null, host, 0, false, tls.fingerprint());
        info.write(folder.path());
        parts.add(() -> Files.deleteIfExists(folder.path().resolve(ServerInfo.FILE)));
    }

    /** Throws {@link dev.loam.server.config.ConfigException} for a mistake in the configuration. */
    public static LoamServer start(Path dataDir, ConfigSource source) throws StartException {
        Parts parts = new Parts();
        LoamServer server = null;
        try {
            server = new LoamServer(dataDir, source.load().config(), parts);
            server.stopIfEngineFails();
            return server;
        } catch (IOException | StorageException e) {
            throw StartException.failed("cannot start: " + e.getMessage(), e);
        } finally {
            if (server == null) {
                parts.closeAll();
            }
        }
    }

    public ServerInfo info() {
        return info;
    }

    public World world() {
        return running.world();
    }

    public MeterRegistry meters() {
        return meters;
    }

    /** Completes once the server has stopped, by {@link #close} or by failing, with whether it saved everything. */
    public CompletableFuture<Boolean> stopped() {
        return stopped.copy();
    }

    /** Stops in order, and returns when that is done. Any thread may call it, more than once. */
    @Override
    public void close() {
        parts.closeAll();
        stopped.complete(running.ended().exceptionally(failure -> false).join());
    }

    private void stopIfEngineFails() {
        var unused = running.ended().exceptionallyAsync(failure -> {
            LOG.error("The engine failed, so the server stops. Every acknowledged edit is on disk.", failure);
            close();
            return false;
        });
    }

    private static int bind(GameListener listener, InetSocketAddress address) throws StartException {
        try {
            return listener.bind(address);
        } catch (IOException e) {
            throw StartException.failed(
                    "cannot listen on %s:%d (network.port): %s"
                            .formatted(address.getHostString(), address.getPort(), e.getMessage()),
                    e);
        }
    }
}
