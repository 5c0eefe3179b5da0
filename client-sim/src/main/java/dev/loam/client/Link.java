package dev.loam.client;

import dev.loam.client.Disconnection.Cause;
import dev.loam.protocol.Outlet;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.Transport;
import dev.loam.protocol.v1.ClientMessage;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One socket: opens it, sends on it, and ends it once. Any thread may call. */
final class Link {
    private static final int MAX_UNSENT_BYTES = 16 << 20;
    private static final int MAX_GATHERED_BYTES = 256 << 10;
    private static final int MIN_READ_BYTES = 8 << 10;
    private static final int MAX_READ_BYTES = 256 << 10;

    private final EventLoop loop;
    private final boolean manualFlush;
    private final CompletableFuture<Disconnection> ended = new CompletableFuture<>();
    private final CompletableFuture<Disconnection> clientEnded;
    private @Nullable Channel channel;
    private @Nullable Outbox outbox;

    /** As {@link #ended}, for the event loop, which asks at every message. */
    private boolean isOver;

    Link(EventLoop loop, boolean manualFlush, CompletableFuture<Disconnection> clientEnded) {
        this.loop = loop;
        this.manualFlush = manualFlush;
        this.clientEnded = clientEnded;
    }

    void open(ClientOptions options, ChannelHandler reader) {
        if (options.wouldExposeToken()) {
            end(new Disconnection(Cause.NETWORK, "the token would cross the network in clear: use TLS, or plain()"));
            return;
        }
        var unused = Resolver.resolve(options.host, options.port)
                .thenAcceptAsync(address -> connect(address, options, reader), this::onLoop)
                .exceptionally(this::failWithCause);
    }

    /** Nothing here has a time-out of its own, since the time to log in covers it all. */
    private void connect(InetSocketAddress address, ClientOptions options, ChannelHandler reader) {
        if (address.isUnresolved()) {
            end(new Disconnection(Cause.NETWORK, "the host " + options.host + " is unknown"));
        }
        if (isOver) {
            return;
        }
        Runnable logIn = () -> {
            send(ClientMessage.newBuilder().setLogin(options.login).build());
            flush();
        };
        Bootstrap bootstrap = new Bootstrap()
                .group(loop)
                .channel(Transport.socketType())
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.SO_KEEPALIVE, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                // After a failed write, go on reading: the server may have said why it closed.
                .option(ChannelOption.AUTO_CLOSE, false)
                .option(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(MAX_UNSENT_BYTES, MAX_UNSENT_BYTES))
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new AdaptiveRecvByteBufAllocator(MIN_READ_BYTES, MIN_READ_BYTES, MAX_READ_BYTES))
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel made) {
                        channel = made;
                        outbox = new Outbox(new Outlet(made, options.tls == null && !options.webSocket));
                        if (options.tls != null) {
                            SslHandler tls = options.tls.newHandler(made.alloc(), options.host, options.port);
                            tls.setHandshakeTimeoutMillis(0);
                            made.pipeline().addLast(tls);
                        }
                        if (options.webSocket) {
                            WebSocketCarrier.install(made.pipeline(), options.host, options.port, logIn);
                        }
                        made.pipeline().addLast(reader);
                    }
                });
        var unused = bootstrap.connect(address).addListener(connected -> {
            if (!connected.isSuccess()) {
                end(new Disconnection(Cause.NETWORK, describe(connected.cause())));
            } else if (!options.webSocket) {
                logIn.run();
            }
        });
    }

    CompletableFuture<Disconnection> ended() {
        return ended;
    }

    /** Unlike {@link #ended}, not while the client looks for another connection. */
    CompletableFuture<Disconnection> clientEnded() {
        return clientEnded;
    }

    boolean isOver() {
        return isOver;
    }

    boolean isReading() {
        return channel == null || channel.config().isAutoRead();
    }

    void send(ClientMessage message) {
        if (!loop.inEventLoop()) {
            later(() -> send(message));
        } else if (outbox != null && !isOver) {
            if (!manualFlush && outbox.sizeBytes() == 0) {
                later(this::write);
            }
            outbox.add(message);
            if (outbox.sizeBytes() > MAX_GATHERED_BYTES) {
                write();
            }
        }
    }

    void flush() {
        onLoop(this::write);
    }

    void setReading(boolean reading) {
        onLoop(() -> Objects.requireNonNull(channel).config().setAutoRead(reading));
    }

    void fail(Throwable thrown) {
        Throwable error = thrown instanceof DecoderException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (error instanceof ProtocolException) {
            end(new Disconnection(Cause.BAD_SERVER, describe(error)));
        } else if (error instanceof IOException) {
            end(new Disconnection(Cause.NETWORK, describe(error)));
        } else {
            end(new Disconnection(Cause.CLIENT_FAULT, error.toString()));
        }
    }

    /** For a future's failure, which comes wrapped. */
    @Nullable
    Void failWithCause(Throwable wrapped) {
        fail(Objects.requireNonNullElse(wrapped.getCause(), wrapped));
        return null;
    }

    /** The first reason given is the one that counts. */
    void end(Disconnection why) {
        onLoop(() -> {
            isOver = true;
            if (ended.complete(why) && channel != null) {
                write();
                var unused = channel.close();
            }
        });
    }

    void onLoop(Runnable task) {
        if (loop.inEventLoop()) {
            task.run();
        } else {
            later(task);
        }
    }

    private void later(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            Disconnection why = new Disconnection(Cause.CLOSED, "the event loop has stopped");
            ended.complete(why);
            clientEnded.complete(why);
        }
    }

    private void write() {
        if (outbox != null && !outbox.write()) {
            end(new Disconnection(Cause.NETWORK, "the server has stopped reading"));
        }
    }

    private static String describe(Throwable error) {
        return Objects.requireNonNullElse(error.getMessage(), error.toString());
    }
}
