package dev.loam.server.net;

import dev.loam.protocol.Transport;
import dev.loam.server.config.ServerConfig;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Accepts players over TCP and over WebSocket. */
public final class GameListener implements AutoCloseable {
    /** Thousands may connect at once after a restart. The kernel may cap this lower. */
    private static final int BACKLOG = 8192;

    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(128 << 10, 512 << 10);

    private final GameLoops loops;
    private final Gate gate;
    private final ServerConfig.Network config;
    private final @Nullable SslContext tls;
    private final ConnectionLog log;
    private final List<Channel> listeners = new ArrayList<>();

    public GameListener(
            GameLoops loops, Gate gate, ServerConfig.Network config, @Nullable SslContext tls, MeterRegistry meters) {
        this.loops = loops;
        this.gate = gate;
        this.config = config;
        this.tls = tls;
        log = new ConnectionLog(meters);
    }

    /** Returns the port, which is a free one if the address says 0. */
    public int bind(InetSocketAddress address) throws IOException {
        return listen(address, channel -> play(channel, Envelope.TCP));
    }

    /** As {@link #bind}, for the port that takes WebSockets at {@code /ws} and leaves other paths to the site. */
    public int bindWeb(InetSocketAddress address, Site site) throws IOException {
        List<String> allowed = config.allowedOrigins();
        Origins origins = new Origins(
                origin -> allowed.contains(origin)
                        || allowed.contains("*")
                        || gate.directory().isOwnOrigin(origin),
                tls != null);
        var rules = new WebConnection.Rules(site, origins, config.loginTimeout(), log);
        return listen(
                address,
                channel -> WebConnection.install(
                        channel, loops.of(channel.eventLoop()), rules, () -> play(channel, Envelope.WEBSOCKET)));
    }

    /** Stops accepting. Those who are connected stay. */
    @Override
    public void close() {
        listeners.forEach(listener -> listener.close().awaitUninterruptibly());
    }

    private int listen(InetSocketAddress address, Consumer<SocketChannel> accept) throws IOException {
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(loops.group())
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, WATER_MARK)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        secure(channel);
                        accept.accept(channel);
                    }
                });
        Channel listener = Transport.listen(bootstrap, address);
        listeners.add(listener);
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    private void play(SocketChannel channel, Envelope envelope) {
        Connection.install(channel, envelope, loops.of(channel.eventLoop()), gate, config, log);
    }

    private void secure(SocketChannel channel) {
        if (config.proxyProtocol()) {
            ProxyHeader.install(channel);
        }
        if (tls != null) {
            SslHandler handler = tls.newHandler(channel.alloc());
            // The time to log in covers the handshake.
            handler.setHandshakeTimeoutMillis(0);
            channel.pipeline().addLast(handler);
        }
    }
}
