package dev.loam.server.embed;

import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.v1.Endpoint;
import dev.loam.server.auth.Tls;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.net.GameListener;
import dev.loam.server.net.Site;
import dev.loam.server.ops.OpsServer;
import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a starting server's ports, blames the right key when one cannot be had, and says where they are. */
final class Ports {
    private static final Logger LOG = LoggerFactory.getLogger(Ports.class);

    private final Tls tls;
    private final List<String> notices = new ArrayList<>();

    record Port(InetAddress host, int number, boolean tls) {
        String address() {
            return NetUtil.toSocketAddressString(NetUtil.toAddressString(host), number);
        }
    }

    record Game(Port tcp, Port web) {}

    private interface Listener {
        /** Returns the port that it got. */
        int bind(InetSocketAddress address) throws IOException;
    }

    Ports(Tls tls) {
        this.tls = tls;
    }

    Port openOps(OpsServer ops, ServerConfig.Ops config) throws StartException {
        InetAddress host = resolve("ops.bind", config.bind());
        SslContext context = tls.contextFor(host);
        Port port = open("ops.port", new Port(host, config.port(), context != null), at -> ops.listen(at, context));
        notices.add("Admin API, metrics and health on " + (port.tls() ? "https://" : "http://") + port.address());
        notices.add("For a link to the live map, run `loam map`");
        if (config.metricsPort() != null) {
            Port wanted = new Port(resolve("ops.metrics_bind", config.metricsBind()), config.metricsPort(), false);
            notices.add("Metrics and health alone on http://"
                    + open("ops.metrics_port", wanted, ops::listenForProbes).address());
        }
        return port;
    }

    Game openGame(ServerConfig.Network config, Site site, Function<@Nullable SslContext, GameListener> listenerWith)
            throws StartException {
        InetAddress host = resolve("network.bind", config.bind());
        SslContext context = tls.contextFor(host);
        GameListener listener = listenerWith.apply(context);
        Port port = open("network.port", new Port(host, config.port(), context != null), listener::bind);
        Port web = open(
                "network.websocket_port",
                new Port(host, config.websocketPort(), port.tls()),
                at -> listener.bindWeb(at, site));
        notices.add(0, "Players connect to " + port.address() + (port.tls() ? ", with TLS" : ""));
        notices.add(1, "WebSocket and the browser client on " + (web.tls() ? "https://" : "http://") + web.address());
        notices.add(2, "For a link that logs in to the world in a browser, run `loam play`");
        return new Game(port, web);
    }

    ServerInfo describe(Game game, Port ops) {
        return new ServerInfo(
                ProcessHandle.current().pid(),
                ServerInfo.hostToDial(game.tcp.host()),
                game.tcp.number(),
                game.web.number(),
                game.tcp.tls(),
                ServerInfo.hostToDial(ops.host()),
                ops.number(),
                ops.tls(),
                tls.fingerprint());
    }

    /** Where other servers send players. Throws {@link ConfigException} if that cannot be told. */
    static Endpoint endpoint(ServerConfig.Cluster config, Game game) {
        String host = config.host() != null ? config.host().replaceAll("[\\[\\]]", "") : nameOf(game.tcp.host());
        String webSocket =
                (game.web.tls() ? "wss://" : "ws://") + NetUtil.toSocketAddressString(host, game.web.number()) + "/ws";
        return Endpoint.newBuilder()
                .setHost(host)
                .setPort(Objects.requireNonNullElse(config.port(), game.tcp.number()))
                .setWebsocketUrl(Objects.requireNonNullElse(config.websocketUrl(), webSocket))
                .build();
    }

    private static String nameOf(InetAddress bind) {
        try {
            return bind.isAnyLocalAddress() ? InetAddress.getLocalHost().getHostName() : NetUtil.toAddressString(bind);
        } catch (UnknownHostException e) {
            throw new ConfigException("this machine's name has no address: set cluster.host to where players reach it");
        }
    }

    /** Left until all has started, so that a start that fails prints its one line alone. */
    void announce() {
        notices.forEach(LOG::info);
        if (tls.fingerprint() != null) {
            LOG.info("The TLS certificate's fingerprint is {}", tls.fingerprint());
        }
    }

    private static InetAddress resolve(String key, String host) throws StartException {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw StartException.misconfigured(key + " is " + host + ", which is neither an address nor a known host");
        }
    }

    private static Port open(String key, Port wanted, Listener listener) throws StartException {
        try {
            int number = listener.bind(new InetSocketAddress(wanted.host(), wanted.number()));
            return new Port(wanted.host(), number, wanted.tls());
        } catch (IOException e) {
            // Netty's native transport puts the name and number of the system call first.
            String why = String.valueOf(e.getMessage()).replaceFirst(".*: ", "");
            throw StartException.failed("cannot listen on " + wanted.address() + " (" + key + "): " + why, e);
        }
    }
}
