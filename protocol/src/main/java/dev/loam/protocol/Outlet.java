package dev.loam.protocol;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a game socket, through which all of its bytes go. While nothing waits in Netty's queue, bytes that
 * no handler needs go straight to the kernel, from a buffer that the loop's sockets share. That spares a crowd the walk
 * through thousands of pipelines in each tick. Owned by its event loop.
 */
public final class Outlet {
    /** The most that can go straight. It is small enough that the kernel copies it from the processor's cache. */
    public static final int BATCH_BYTES = 128 << 10;

    private static final FastThreadLocal<ByteBuf> SHARED = new FastThreadLocal<>() {
        @Override
        protected ByteBuf initialValue() {
            return Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(BATCH_BYTES));
        }
    };

    private final ByteBuf shared = SHARED.get();
    private final Channel channel;

    /** Null unless it is bare, and where Netty has no native transport. */
    private final @Nullable Socket socket;

    private int queuedWrites;

    /** A bare channel has no handler, such as that of TLS, which its bytes must pass through. */
    public Outlet(Channel channel, boolean isBare) {
        this.channel = channel;
        socket = isBare && channel instanceof UnixChannel unix && unix.fd() instanceof Socket direct ? direct : null;
        if (socket != null
                && channel.bytesBeforeUnwritable() <= channel.config().getWriteBufferHighWaterMark()) {
            // Earlier bytes, such as the answer to an HTTP upgrade, have not left yet, and must not be overtaken.
            var unused = queue(allocate(0));
        }
    }

    /** An empty buffer with room for this many bytes, to be filled and given to {@link #send} at once. */
    public ByteBuf buffer(int bytes) {
        return isClear() && bytes <= BATCH_BYTES ? shared.clear() : allocate(bytes);
    }

    @SuppressWarnings("ReferenceEquality") // Buffers are equal if their bytes are.
    public void send(ByteBuf buffer) {
        if (buffer != shared) {
            var unused = queue(buffer);
            return;
        }
        shared.skipBytes(sendShared());
        if (shared.isReadable()) {
            var unused = queue(allocate(shared.readableBytes()).writeBytes(shared));
        }
    }

    /** Sends by way of Netty's queue. A write that fails closes the channel. */
    public ChannelFuture queue(ByteBuf buffer) {
        queuedWrites++;
        return channel.writeAndFlush(buffer).addListener(written -> queuedWrites--);
    }

    public boolean isWritable() {
        return queuedWrites == 0 || channel.isWritable();
    }

    /** How many bytes must leave before it is writable again. */
    public long backlogBytes() {
        return isWritable() || !channel.isActive() ? 0 : channel.bytesBeforeWritable();
    }

    /** A closed socket's number may be another's by now. Only this thread closes it. */
    private boolean isClear() {
        return queuedWrites == 0 && socket != null && socket.isOpen();
    }

    /** With no memory for some bytes, none may follow them. */
    private ByteBuf allocate(int bytes) {
        try {
            return channel.alloc().directBuffer(bytes);
        } catch (OutOfMemoryError e) {
            var unused = channel.close();
            throw e;
        }
    }

    private int sendShared() {
        try {
            int bytes = shared.readableBytes();
            return requireNonNull(socket).send(shared.internalNioBuffer(0, bytes), 0, bytes);
        } catch (IOException e) {
            return 0; // Netty's own try meets the same failure, and closes the channel.
        }
    }
}
