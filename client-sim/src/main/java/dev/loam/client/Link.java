package dev.loam.client;

import dev.loam.client.Disconnection.Cause;
import dev.loam.protocol.Frames;
import dev.loam.protocol.ProtocolException;
import dev.loam.protocol.Transport;
import dev.loam.protocol.v1.ClientMessage;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One socket: opens it, gathers messages into one write, and ends it once. Any thread may call. */
final class Link {
    private static final int MAX_UNSENT_BYTES = 16 << 20;
    private static final int MIN_READ_BYTES = 8 << 10;
    private static final int MAX_READ_BYTES = 256 << 10;

    private final EventLoop loop;
    private final boolean manualFlush;
    private final CompletableFuture<Disconnection> ended = new CompletableFuture<>();
    private final CompletableFuture<Disconnection> clientEnded;
    private @Nullable Channel channel;
    private @Nullable ByteBuf unsent;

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
        String host = options.host;
        int port = options.port;
        SslContext tls = options.tls;
        ClientMessage login = ClientMessage.newBuilder().setLogin(options.login).build();
        boolean webSocket = options.webSocket;
        Runnable logIn = () -> {
            send(login);
            flush();
        };
        Bootstrap bootstrap = new Bootstrap()
                .group(loop)
                .channel(Transport.socketType())
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.SO_KEEPALIVE, true)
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
                        if (tls != null) {
                            made.pipeline().addLast(tls.newHandler(made.alloc(), host, port));
                        }
                        if (webSocket) {
                            WebSocketCarrier.install(made.pipeline(), host, port, logIn);
                        }
                        made.pipeline().addLast(reader);
                    }
                });
        var unused = bootstrap.connect(host, port).addListener(connected -> {
            if (!connected.isSuccess()) {
                end(new Disconnection(Cause.NETWORK, describe(connected.cause())));
            } else if (!webSocket) {
                logIn.run();
            }
        });
    }

    EventLoop loop() {
        return loop;
    }

    CompletableFuture<Disconnection> ended() {
        return ended;
    }

    /** Unlike {@link #ended}, not while the client looks for another connection. */
    CompletableFuture<Disconnection> clientEnded() {
        return clientEnded;
    }

    boolean isReading() {
        return channel == null || channel.config().isAutoRead();
    }

    void send(ClientMessage message) {
        byte[] frame = Frames.of(message);
        onLoop(() -> {
            if (channel == null || ended.isDone()) {
                return;
            }
            if (unsent == null) {
                unsent = channel.alloc().ioBuffer(frame.length);
                if (!manualFlush) {
                    later(this::write);
                }
            }
            unsent.writeBytes(frame);
            if (unsent.readableBytes() > MAX_READ_BYTES) {
                write();
            }
        });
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

    /** The first reason given is the one that counts. */
    void end(Disconnection why) {
        onLoop(() -> {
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
        ByteBuf bytes = unsent;
        if (bytes == null || channel == null) {
            return;
        }
        unsent = null;
        boolean queued = !channel.writeAndFlush(bytes).isDone();
        if (queued && !channel.isWritable()) {
            end(new Disconnection(Cause.NETWORK, "the server has stopped reading"));
        }
    }

    private static String describe(Throwable error) {
        return Objects.requireNonNullElse(error.getMessage(), error.toString());
    }
}
