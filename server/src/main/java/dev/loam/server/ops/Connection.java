package dev.loam.server.ops;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.TooLongHttpContentException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One HTTP connection, which has one request in hand at a time. Owned by the ops loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and nobody is left to tell.
final class Connection extends SimpleChannelInboundHandler<FullHttpRequest> {
    static final int MAX_BODY_BYTES = 128 << 10;

    private final Service service;
    private final Duration patience;
    private @Nullable Future<?> deadline;
    private boolean busy;
    private boolean last;

    interface Service {
        /** Replies once, from any thread. */
        void serve(Request request, String authorization, Consumer<Response> reply);
    }

    private Connection(Service service, Duration patience) {
        this.service = service;
        this.patience = patience;
    }

    /** The peer has {@code patience} to take each answer and send a whole request, however it trickles the bytes. */
    static void install(ChannelPipeline pipeline, Service service, Duration patience) {
        pipeline.addLast(new HttpServerCodec(), new Aggregator(), new Connection(service, patience));
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        startClock(context);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        stopClock();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest http) {
        if (busy) {
            last = true; // A client that pipelines sends again what a closed connection left unanswered.
            return;
        }
        busy = true;
        stopClock();
        Throwable fault = http.decoderResult().cause();
        if (fault instanceof TooLongHttpContentException) {
            last = false; // Closing now, with the body still coming, would reset the connection and lose the answer.
            send(context, Response.error(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "a body is at most 128 KiB"));
            return;
        }
        last = fault != null || !HttpUtil.isKeepAlive(http);
        Request request = fault == null ? parse(http) : null;
        if (request == null) {
            send(context, Response.error(HttpResponseStatus.BAD_REQUEST, "the request is malformed or too long"));
        } else {
            String authorization = http.headers().get(HttpHeaderNames.AUTHORIZATION, "");
            service.serve(request, authorization, answer -> context.executor().execute(() -> send(context, answer)));
        }
    }

    static @Nullable Request parse(FullHttpRequest http) {
        try {
            return new Request(http);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private void send(ChannelHandlerContext context, Response response) {
        startClock(context);
        response.with(HttpHeaderNames.CONNECTION, last ? "close" : "keep-alive");
        context.writeAndFlush(response.http()).addListener(written -> {
            if (last || !written.isSuccess()) {
                context.close();
            } else {
                busy = false;
            }
        });
    }

    private void startClock(ChannelHandlerContext context) {
        if (context.channel().isActive()) {
            deadline = context.executor().schedule(() -> context.close(), patience.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void stopClock() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    /** Passes an oversized request on as a failed one, to be answered in JSON like any other. Its body is dropped. */
    private static final class Aggregator extends HttpObjectAggregator {
        Aggregator() {
            super(MAX_BODY_BYTES);
        }

        @Override
        protected @Nullable Object newContinueResponse(HttpMessage start, int maxBytes, ChannelPipeline pipeline) {
            // A peer that does not read could otherwise pile these up.
            return isContentLengthInvalid(start, maxBytes)
                            || !pipeline.channel().isWritable()
                    ? null
                    : super.newContinueResponse(start, maxBytes, pipeline);
        }

        @Override
        protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage oversized) {
            var failed = new DefaultFullHttpRequest(oversized.protocolVersion(), HttpMethod.POST, "/");
            failed.setDecoderResult(DecoderResult.failure(new TooLongHttpContentException()));
            context.fireChannelRead(failed);
        }
    }
}
