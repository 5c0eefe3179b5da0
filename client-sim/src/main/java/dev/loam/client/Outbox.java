package dev.loam.client;

import com.google.protobuf.CodedOutputStream;
import dev.loam.protocol.v1.ClientMessage;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one socket's messages into one write. Where it can, it writes to the socket itself: Netty's way there touches
 * a dozen objects of each connection, which with thousands of them are all out of the cache. Owned by its event loop.
 */
final class Outbox {
    private static final int FIRST_BYTES = 128;
    private static final int MAX_DIRECT_BYTES = 64 << 10;

    private static final FastThreadLocal<ByteBuffer> DIRECT = new FastThreadLocal<>() {
        @Override
        protected ByteBuffer initialValue() {
            return ByteBuffer.allocateDirect(MAX_DIRECT_BYTES);
        }
    };

    private final Channel channel;
    private final @Nullable Socket socket;
    private byte[] bytes = new byte[FIRST_BYTES];
    private int size;

    /** The last write that was left to Netty, which no later one may overtake. */
    private @Nullable ChannelFuture queued;

    /** A bare channel has no TLS or WebSocket that its bytes must pass through. */
    Outbox(Channel channel, boolean isBare) {
        this.channel = channel;
        socket = isBare && channel instanceof UnixChannel unix ? (Socket) unix.fd() : null;
    }

    int sizeBytes() {
        return size;
    }

    void add(ClientMessage message) {
        int length = CodedOutputStream.computeMessageSizeNoTag(message);
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * bytes.length));
        }
        try {
            CodedOutputStream.newInstance(bytes, size, length).writeMessageNoTag(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        size += length;
    }

    /** Returns false if more now waits than the channel may hold. */
    boolean write() {
        if (size == 0) {
            return true;
        }
        if (queued != null && queued.isDone()) {
            queued = null;
        }
        int written = queued == null ? writeDirectly() : 0;
        int rest = size - written;
        size = 0;
        if (rest == 0) {
            return true;
        }
        ChannelFuture write =
                channel.writeAndFlush(channel.alloc().ioBuffer(rest).writeBytes(bytes, written, rest));
        queued = write;
        if (bytes.length > MAX_DIRECT_BYTES) {
            bytes = new byte[FIRST_BYTES];
        }
        return write.isDone() || channel.isWritable();
    }

    private int writeDirectly() {
        // The number of a closed socket may be another's by now.
        if (socket == null || !socket.isOpen() || size > MAX_DIRECT_BYTES) {
            return 0;
        }
        try {
            return socket.send(DIRECT.get().put(0, bytes, 0, size), 0, size);
        } catch (IOException e) {
            return 0; // Netty's write then fails too, and Netty deals with it.
        }
    }
}
