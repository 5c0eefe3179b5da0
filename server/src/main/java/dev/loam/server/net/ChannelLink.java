package dev.loam.server.net;

import dev.loam.protocol.Frames;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.stream.Link;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes frames to a socket, packed into a few direct buffers: copying a frame costs less than a write of its own. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is what is listened for.
final class ChannelLink implements Link {
    /** How long a client has to read why it was dropped. Closing at once could reset the connection and lose that. */
    static final Duration LINGER = Duration.ofSeconds(1);

    private static final int FIRST_BUFFER_BYTES = 4 << 10;
    private static final int BUFFER_BYTES = 64 << 10;

    private final SocketChannel channel;
    private final Consumer<Disconnect> onDisconnect;
    private @Nullable ByteBuf buffer;
    private boolean open = true;

    ChannelLink(SocketChannel channel, Consumer<Disconnect> onDisconnect) {
        this.channel = channel;
        this.onDisconnect = onDisconnect;
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public void write(byte[] frame) {
        if (!open) {
            return;
        }
        ByteBuf target = buffer;
        if (target == null || target.writableBytes() < frame.length) {
            int size = target == null ? FIRST_BUFFER_BYTES : BUFFER_BYTES;
            handOver();
            target = channel.alloc().directBuffer(Math.max(size, frame.length));
            buffer = target;
        }
        target.writeBytes(frame);
    }

    @Override
    public void flush() {
        handOver();
        channel.flush();
    }

    @Override
    public boolean isWritable() {
        return channel.isWritable();
    }

    @Override
    public void disconnect(Disconnect.Reason reason, String detail) {
        if (!open) {
            return;
        }
        Disconnect goodbye =
                Disconnect.newBuilder().setReason(reason).setDetail(detail).build();
        write(Frames.of(ServerMessage.newBuilder().setDisconnect(goodbye).build()));
        open = false;
        onDisconnect.accept(goodbye);
        ByteBuf last = Objects.requireNonNull(buffer);
        buffer = null;
        channel.writeAndFlush(last).addListener(written -> channel.shutdownOutput());
        var closing = channel.eventLoop().schedule(this::reset, LINGER.toNanos(), TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(closed -> closing.cancel(false));
    }

    void closeNow() {
        channel.close();
    }

    /** The socket has closed. */
    void closed() {
        open = false;
        if (buffer != null) {
            buffer.release();
            buffer = null;
        }
    }

    /** Frees what the kernel still holds for a client that is not reading it. */
    private void reset() {
        channel.config().setOption(ChannelOption.SO_LINGER, 0);
        channel.close();
    }

    private void handOver() {
        ByteBuf full = buffer;
        if (full != null) {
            buffer = null;
            channel.write(full, channel.voidPromise());
        }
    }
}
