package dev.loam.server.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.Transport;
import dev.loam.server.auth.Secrets;
import dev.loam.server.world.WorldStatus;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The HTTP listeners. They open before the world and close after it, so that probes hear of both. Thread-safe. */
@SuppressWarnings("FutureReturnValueIgnored") // Sampling and closing have no outcome to act on.
public final class OpsServer implements AutoCloseable {
    static final int MAX_CONNECTIONS = 256;

    private static final String BEARER = "Bearer ";

    private final EventLoopGroup loop = Transport.newLoops("loam-ops", 1);
    /** Apart, so that no page or login can keep a probe waiting. */
    private final Lane probeLane = new Lane("loam-ops-probe", 4);

    private final Lane openLane = new Lane("loam-ops-open", 2);
    private final Lane adminLane = new Lane("loam-ops-admin", 16);
    /** Apart, or two servers whose threads all wait for each other would have none left to answer. */
    private final Lane relayLane = new Lane("loam-ops-relayed", 16);

    private final Health health = new Health();
    private final Router routes = new Router();
    private final Router probes = new Router();
    private final Secrets secrets;
    private final Duration patience;

    public OpsServer(Metrics metrics, Secrets secrets) {
        this(metrics, secrets, Duration.ofSeconds(30));
    }

    OpsServer(Metrics metrics, Secrets secrets, Duration patience) {
        this.secrets = secrets;
        this.patience = patience;
        for (Router router : new Router[] {routes, probes}) {
            router.get("/metrics", request -> metrics.scrape());
            router.get("/healthz", request -> verdict(health.whyNotAlive()));
            router.get("/readyz", request -> verdict(health.whyNotReady()));
        }
        loop.scheduleWithFixedDelay(() -> health.sample(System.nanoTime()), 1, 1, TimeUnit.SECONDS);
    }

    /** Opens the port that serves everything, and returns its number. */
    public int listen(InetSocketAddress address, @Nullable SslContext tls) throws IOException {
        return bind(address, tls, this::serve);
    }

    /** Opens a plain port that serves metrics and health alone. */
    public int listenForProbes(InetSocketAddress address) throws IOException {
        return bind(address, null, (request, token, reply) -> probeLane.run(() -> probes.answer(request), reply));
    }

    public Router routes() {
        return routes;
    }

    /** From now on the server is ready, and the admin API answers. The collection may change, if it is concurrent. */
    public void started(Collection<Supplier<WorldStatus>> worlds) {
        health.started(worlds);
    }

    /** Makes the server unready whenever this names some trouble, even if it runs no world. */
    public void dependOn(Supplier<@Nullable String> trouble) {
        health.dependOn(trouble);
    }

    /** Carries out a request that another server has passed on, having checked its token. Returns at once. */
    public void serveRelayed(byte[] request, Consumer<byte[]> reply) {
        relayLane.run(() -> routes.answer(Relay.unpack(request)), response -> reply.accept(Relay.pack(response)));
    }

    public void stopping() {
        health.stopping();
    }

    @Override
    public void close() {
        stopping();
        adminLane.close();
        relayLane.close();
        openLane.close();
        probeLane.close();
        loop.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private void serve(Request request, String authorization, Consumer<Response> reply) {
        if (!request.path().startsWith("/api/")) {
            (probes.has(request.path()) ? probeLane : openLane).run(() -> routes.answer(request), reply);
            return;
        }
        if (!isAdmin(authorization)) {
            reply.accept(Response.error(HttpResponseStatus.UNAUTHORIZED, "send the admin token as a bearer token")
                    .with(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer"));
            return;
        }
        String obstacle = health.whyNotRunning();
        if (obstacle != null) {
            reply.accept(Response.error(ApiException.unavailable(obstacle)));
        } else {
            adminLane.run(() -> routes.answer(request), reply);
        }
    }

    private boolean isAdmin(String authorization) {
        return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && secrets.isAdminToken(authorization.substring(BEARER.length()).strip());
    }

    private static Response verdict(@Nullable String trouble) {
        if (trouble != null) {
            throw ApiException.unavailable(trouble);
        }
        return Response.of("text/plain", "ok\n".getBytes(UTF_8));
    }

    private int bind(InetSocketAddress address, @Nullable SslContext tls, Connection.Service service)
            throws IOException {
        ChannelGroup connections = new DefaultChannelGroup(loop.next());
        ServerBootstrap bootstrap = new ServerBootstrap().group(loop).childHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                if (connections.size() >= MAX_CONNECTIONS) {
                    channel.close();
                    return;
                }
                connections.add(channel);
                if (tls != null) {
                    channel.pipeline().addLast(tls.newHandler(channel.alloc()));
                }
                Connection.install(channel.pipeline(), service, patience);
            }
        });
        Channel listener = Transport.listen(bootstrap, address);
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }
}
