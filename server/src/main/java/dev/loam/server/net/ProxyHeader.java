package dev.loam.server.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import io.netty.util.AttributeKey;

/** Takes in the header with which a proxy names the client that it speaks for. */
final class ProxyHeader extends SimpleChannelInboundHandler<HAProxyMessage> {
    private static final int MAX_TLV_BYTES = 4096;
    private static final AttributeKey<String> SOURCE = AttributeKey.valueOf(ProxyHeader.class, "source");

    private ProxyHeader() {}

    static void install(Channel channel) {
        channel.pipeline().addLast(new HAProxyMessageDecoder(MAX_TLV_BYTES), new ProxyHeader());
    }

    /** The client's address: as a proxy gave it, or else as the socket has it. */
    static String clientAddress(Channel channel) {
        String proxied = channel.attr(SOURCE).get();
        return proxied != null ? proxied : String.valueOf(channel.remoteAddress());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HAProxyMessage header) {
        context.channel().attr(SOURCE).set(header.sourceAddress());
        context.pipeline().remove(this);
    }
}
