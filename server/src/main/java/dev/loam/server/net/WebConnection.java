package dev.loam.server.net;

import static io.netty.handler.codec.http.HttpHeaderNames.CONNECTION;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderNames.HOST;
import static io.netty.handler.codec.http.HttpHeaderNames.ORIGIN;
import static io.netty.handler.codec.http.HttpHeaderNames.SEC_WEBSOCKET_ACCEPT;
import static io.netty.handler.codec.http.HttpHeaderNames.SEC_WEBSOCKET_KEY;
import static io.netty.handler.codec.http.HttpHeaderNames.SEC_WEBSOCKET_VERSION;
import static io.netty.handler.codec.http.HttpHeaderNames.UPGRADE;
import static io.netty.handler.codec.http.HttpHeaderValues.WEBSOCKET;
import static io.netty.handler.codec.http.HttpVersion.HTTP_1_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.concurrent.Future;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A socket on the WebSocket port while it still speaks HTTP: it fetches pages, one at a time, or upgrades at {@code
 * /ws}. Meanwhile it counts as waiting to log in. Owned by its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and nobody is left to tell.
final class WebConnection extends SimpleChannelInboundHandler<FullHttpRequest> implements GameLoop.Pending {
    private static final int MAX_HEADER_BYTES = 16 << 10;
    private static final int MAX_BODY_BYTES = 1 << 10;

    /** An answer leaves a piece at a time, so this is all that a peer who does not read it can pin. */
    private static final int PIECE_BYTES = 16 << 10;

    private static final String ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    private static final String NOT_LISTED = "Pages at this address may not connect: add it to network.allowed_origins";

    /** What the connections of one port share. The patience is for each request, and each piece of an answer. */
    record Rules(Site site, Origins origins, Duration patience, ConnectionLog log) {}

    private final SocketChannel channel;
    private final GameLoop loop;
    private final Rules rules;
    private final Runnable play;
    private @Nullable Future<?> deadline;
    private boolean busy;
    private boolean last;

    private WebConnection(SocketChannel channel, GameLoop loop, Rules rules, Runnable play) {
        this.channel = channel;
        this.loop = loop;
        this.rules = rules;
        this.play = play;
    }

    /** On an upgrade, {@code play} adds the game's handlers. */
    static void install(SocketChannel channel, GameLoop loop, Rules rules, Runnable play) {
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADER_BYTES)),
                        new Aggregator(),
                        new WebConnection(channel, loop, rules, play));
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        restartClock();
        loop.waiting(this);
    }

    /** On an upgrade, or once the socket has closed. */
    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        stopClock();
        loop.stoppedWaiting(this);
    }

    @Override
    public void giveWay() {
        channel.close();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        channel.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (busy) {
            channel.close(); // No browser pipelines, and the codec would remember each request.
            return;
        }
        busy = true;
        last = !HttpUtil.isKeepAlive(request);
        String path = request.uri().split("\\?", 2)[0];
        if (request.decoderResult().isFailure()) {
            send(refusal(HttpResponseStatus.BAD_REQUEST, "The request is malformed or too long"));
        } else if (path.equals("/ws")) {
            upgrade(request);
        } else if (!rules.origins.admitsPageAt(request.headers().get(HOST, ""))) {
            // A page is never told why its socket was refused, so its visitor is told now.
            send(refusal(HttpResponseStatus.FORBIDDEN, NOT_LISTED));
        } else {
            rules.site.serve(request, answer -> channel.eventLoop().execute(() -> sendIfAllowed(answer)));
        }
    }

    private void upgrade(FullHttpRequest request) {
        HttpHeaders headers = request.headers();
        String key = headers.get(SEC_WEBSOCKET_KEY);
        if (!request.method().equals(HttpMethod.GET)
                || key == null
                || !headers.containsValue(UPGRADE, WEBSOCKET, true)
                || !headers.contains(SEC_WEBSOCKET_VERSION, "13", false)) {
            FullHttpResponse refusal = refusal(HttpResponseStatus.UPGRADE_REQUIRED, "This is a WebSocket, version 13");
            refusal.headers().set(UPGRADE, WEBSOCKET).set(SEC_WEBSOCKET_VERSION, "13");
            send(refusal);
        } else if (!rules.origins.admits(headers.get(ORIGIN), headers.get(HOST, ""))) {
            rules.log.refusedOrigin(headers.get(ORIGIN));
            send(refusal(HttpResponseStatus.FORBIDDEN, NOT_LISTED));
        } else {
            FullHttpResponse switching = new DefaultFullHttpResponse(HTTP_1_1, HttpResponseStatus.SWITCHING_PROTOCOLS);
            switching.headers().set(UPGRADE, WEBSOCKET).set(CONNECTION, UPGRADE).set(SEC_WEBSOCKET_ACCEPT, accept(key));
            channel.writeAndFlush(switching);
            ChannelPipeline pipeline = channel.pipeline();
            pipeline.remove(this).remove(Aggregator.class);
            play.run();
            pipeline.remove(HttpServerCodec.class); // Last, since it passes on the bytes that came after the request.
        }
    }

    private FullHttpResponse refusal(HttpResponseStatus status, String why) {
        last = true;
        var refusal =
                new DefaultFullHttpResponse(HTTP_1_1, status, Unpooled.wrappedBuffer((why + "\n").getBytes(US_ASCII)));
        refusal.headers().set(CONTENT_TYPE, "text/plain").setInt(CONTENT_LENGTH, why.length() + 1);
        return refusal;
    }

    private void sendIfAllowed(FullHttpResponse answer) {
        if (loop.countPage(Math.max(PIECE_BYTES, answer.content().readableBytes()))) {
            send(answer);
        } else {
            answer.release();
            send(refusal(HttpResponseStatus.SERVICE_UNAVAILABLE, "Too many pages are being fetched: try again soon"));
        }
    }

    private void send(FullHttpResponse answer) {
        answer.headers().set(CONNECTION, last ? "close" : "keep-alive");
        channel.write(new DefaultHttpResponse(HTTP_1_1, answer.status(), answer.headers()));
        sendRest(answer.content());
    }

    private void sendRest(ByteBuf body) {
        restartClock();
        channel.write(new DefaultHttpContent(body.readRetainedSlice(Math.min(PIECE_BYTES, body.readableBytes()))));
        ChannelFuture piece = channel.writeAndFlush(
                body.isReadable() ? new DefaultHttpContent(Unpooled.EMPTY_BUFFER) : LastHttpContent.EMPTY_LAST_CONTENT);
        piece.addListener(written -> {
            if (written.isSuccess() && body.isReadable()) {
                sendRest(body);
                return;
            }
            body.release();
            busy = false;
            if (last || !written.isSuccess()) {
                channel.close();
            }
        });
    }

    private void restartClock() {
        stopClock();
        if (channel.isOpen()) {
            deadline = channel.eventLoop().schedule(this::giveWay, rules.patience.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private void stopClock() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    private static String accept(String key) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-1").digest((key + ACCEPT_SUFFIX).getBytes(US_ASCII));
            return Base64.getEncoder().encodeToString(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-1", e);
        }
    }

    /** Netty's would answer some requests by itself and keep the connection, which a peer could repeat unread. */
    private static final class Aggregator extends HttpObjectAggregator {
        Aggregator() {
            super(MAX_BODY_BYTES);
        }

        @Override
        protected @Nullable Object newContinueResponse(HttpMessage start, int maxBytes, ChannelPipeline pipeline) {
            return null;
        }

        @Override
        protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage oversized) {
            var tooLarge = new DefaultFullHttpResponse(HTTP_1_1, HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE);
            context.writeAndFlush(tooLarge);
            context.close();
        }
    }
}
