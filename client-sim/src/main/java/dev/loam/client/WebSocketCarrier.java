package dev.loam.client;

import dev.loam.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler.ClientHandshakeStateEvent;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.util.List;

/** Carries in binary WebSocket messages the bytes that TCP would carry. Owned by its channel's event loop. */
final class WebSocketCarrier extends MessageToMessageCodec<WebSocketFrame, ByteBuf> {
    private static final int MAX_REFUSAL_BYTES = 64 << 10;
    private static final int MAX_LENGTH_BYTES = 4;

    private final Runnable onOpen;

    private WebSocketCarrier(Runnable onOpen) {
        super(WebSocketFrame.class, ByteBuf.class);
        this.onOpen = onOpen;
    }

    static void install(ChannelPipeline pipeline, String host, int port, Runnable onOpen) {
        WebSocketClientProtocolConfig config = WebSocketClientProtocolConfig.newBuilder()
                .webSocketUri("ws://" + NetUtil.toSocketAddressString(host, port) + "/ws")
                .generateOriginHeader(false)
                .maxFramePayloadLength(Protocol.MAX_SERVER_MESSAGE_BYTES + MAX_LENGTH_BYTES)
                .handshakeTimeoutMillis(Integer.MAX_VALUE) // The time to log in covers it.
                .withUTF8Validator(false)
                .build();
        pipeline.addLast(
                new HttpClientCodec(),
                new HttpObjectAggregator(MAX_REFUSAL_BYTES),
                new WebSocketClientProtocolHandler(config),
                new WebSocketCarrier(onOpen));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event == ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
            onOpen.run();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.fireExceptionCaught(
                cause instanceof WebSocketHandshakeException
                        ? new IOException("the server refused the WebSocket: " + cause.getMessage(), cause)
                        : cause);
    }

    @Override
    protected void encode(ChannelHandlerContext context, ByteBuf bytes, List<Object> out) {
        out.add(new BinaryWebSocketFrame(bytes.retain()));
    }

    @Override
    protected void decode(ChannelHandlerContext context, WebSocketFrame frame, List<Object> out) {
        out.add(frame.content().retain());
    }
}
