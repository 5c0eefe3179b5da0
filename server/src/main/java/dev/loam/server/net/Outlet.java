package dev.loam.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a game socket, through which all of its bytes go. While nothing waits in Netty's queue, bytes that
 * need no TLS go straight to the kernel, from a buffer that the loop's sockets share. That spares a crowd the walk
 * through thousands of pipelines in each tick. Owned by its event loop.
 */
final class Outlet {
    private final SocketChannel channel;
    private final ByteBuf shared;

    /** Null with TLS, and where Netty has no native transport. */
    private final @Nullable Socket socket;

    private int queuedWrites;

    Outlet(SocketChannel channel, ByteBuf shared) {
        this.channel = channel;
        this.shared = shared;
        boolean plain = channel.pipeline().get(SslHandler.class) == null;
        socket = plain && channel instanceof UnixChannel unix && unix.fd() instanceof Socket direct ? direct : null;
        if (channel.bytesBeforeUnwritable() <= channel.config().getWriteBufferHighWaterMark()) {
            // The answer to an HTTP upgrade has not left yet, and must not be overtaken.
            var unused = queue(channel.alloc().directBuffer(0));
        }
    }

    /** An empty buffer with room for this many bytes, to be filled and given to {@link #send} at once. */
    ByteBuf buffer(int bytes) {
        return isClear() && bytes <= shared.capacity()
                ? shared.clear()
                : channel.alloc().directBuffer(bytes);
    }

    @SuppressWarnings("ReferenceEquality") // Buffers are equal if their bytes are.
    void send(ByteBuf buffer) {
        if (buffer != shared) {
            var unused = queue(buffer);
            return;
        }
        shared.skipBytes(sendShared());
        if (shared.isReadable()) {
            var unused =
                    queue(channel.alloc().directBuffer(shared.readableBytes()).writeBytes(shared));
        }
    }

    /** Sends by way of Netty's queue. A write that fails closes the channel. */
    ChannelFuture queue(ByteBuf buffer) {
        queuedWrites++;
        return channel.writeAndFlush(buffer).addListener(written -> queuedWrites--);
    }

    boolean isWritable() {
        return queuedWrites == 0 || channel.isWritable();
    }

    /** How many bytes must leave before it is writable again. */
    long backlogBytes() {
        return isWritable() || !channel.isActive() ? 0 : channel.bytesBeforeWritable();
    }

    /** A closed socket's number may be another's by now. Only this thread closes it. */
    private boolean isClear() {
        return queuedWrites == 0 && socket != null && socket.isOpen();
    }

    private int sendShared() {
        try {
            int bytes = shared.readableBytes();
            return socket == null ? 0 : socket.send(shared.internalNioBuffer(0, bytes), 0, bytes);
        } catch (IOException e) {
            return 0; // Netty's own try meets the same failure, and closes the channel.
        }
    }
}
