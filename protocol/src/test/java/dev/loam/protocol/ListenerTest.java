package dev.loam.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ListenerTest {
    private final CompletableFuture<Integer> firstRound = new CompletableFuture<>();

    @Test
    void oneRoundOfABusyLoopAcceptsManyConnections() throws Exception {
        EventLoopGroup loop = Transport.newLoops("listener-test", 1);
        try {
            ServerBootstrap bootstrap = new ServerBootstrap()
                    .group(loop)
                    .option(ChannelOption.AUTO_READ, false)
                    .handler(new Counter())
                    .childHandler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel accepted) {
                            var unused = accepted.close();
                        }
                    });
            Channel listener = Transport.listen(bootstrap, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            for (int i = 0; i < 20; i++) {
                try (Socket socket = new Socket()) {
                    socket.connect(listener.localAddress());
                }
            }
            listener.config().setAutoRead(true);
            assertThat(firstRound.get(30, TimeUnit.SECONDS)).isGreaterThan(10);
        } finally {
            loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
        }
    }

    private final class Counter extends ChannelInboundHandlerAdapter {
        private int accepted;

        @Override
        public void channelRead(ChannelHandlerContext context, Object channel) {
            accepted++;
            context.fireChannelRead(channel);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            firstRound.complete(accepted);
        }
    }
}
