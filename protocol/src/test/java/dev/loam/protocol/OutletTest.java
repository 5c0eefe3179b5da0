package dev.loam.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutletTest {
    private final EventLoopGroup loop = Transport.newLoops("outlet-test", 1);
    private final byte[] bytes = new byte[4 << 20];
    private ServerSocket listener;
    private Channel channel;
    private Socket peer;

    @BeforeEach
    void open() throws Exception {
        new Random(1).nextBytes(bytes);
        listener = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());
        connect();
    }

    @AfterEach
    void close() throws IOException {
        peer.close();
        listener.close();
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    @Test
    void bytesArriveInOrderThoughTheSocketFillsAndEmpties() throws Exception {
        Outlet outlet = onLoop(() -> new Outlet(channel, true));
        for (int round = 0; round < 3; round++) {
            assertThat(onLoop(() -> sendAll(outlet))).isPositive();
            assertThat(peer.getInputStream().readNBytes(bytes.length)).isEqualTo(bytes);
            assertThat(onLoop(outlet::isWritable)).isTrue();
        }
    }

    @Test
    void whatWasQueuedBeforeItExistedIsNotOvertaken() throws Exception {
        onLoop(() -> {
            var unused = channel.write(Unpooled.wrappedBuffer(new byte[] {1}));
            Outlet outlet = new Outlet(channel, true);
            outlet.send(outlet.buffer(1).writeByte(2));
            return outlet;
        });
        assertThat(peer.getInputStream().readNBytes(2)).containsExactly(1, 2);
    }

    @Test
    void aClosedSocketsBytesDoNotReachTheOneThatTakesItsNumber() throws Exception {
        Outlet old = onLoop(() -> new Outlet(channel, true));
        channel.close().sync();
        peer.close();
        connect();
        onLoop(() -> {
            old.send(old.buffer(1).writeByte(1));
            return channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {2}));
        });
        assertThat(peer.getInputStream().read()).isEqualTo(2);
    }

    private void connect() throws Exception {
        channel = new Bootstrap()
                .group(loop)
                .channel(Transport.socketType())
                .option(ChannelOption.SO_SNDBUF, 256 << 10)
                .handler(new ChannelInboundHandlerAdapter())
                .connect(listener.getLocalSocketAddress())
                .sync()
                .channel();
        peer = listener.accept();
        peer.setReceiveBufferSize(256 << 10);
        peer.setSoTimeout(30_000);
    }

    /** In batches of every size, and returns how much was left waiting. */
    private long sendAll(Outlet outlet) {
        Random random = new Random(2);
        for (int at = 0; at < bytes.length; ) {
            int length = Math.min(bytes.length - at, 1 + random.nextInt(Outlet.BATCH_BYTES * 5 / 4));
            outlet.send(outlet.buffer(length).writeBytes(bytes, at, length));
            at += length;
        }
        return outlet.backlogBytes();
    }

    private <T> T onLoop(Callable<T> task) throws Exception {
        return loop.submit(task).get(30, TimeUnit.SECONDS);
    }
}
