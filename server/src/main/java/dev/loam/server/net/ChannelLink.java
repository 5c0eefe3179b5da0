package dev.loam.server.net;

import dev.loam.protocol.Frames;
import dev.loam.protocol.Outlet;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.stream.Link;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Writes frames to a socket, packed into batches: copying a frame costs less than a write of its own.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is what is listened for.
final class ChannelLink implements Link, GameLoop.Pending {
    /** How long a client has to read why it was dropped. Closing at once could reset the connection and lose that. */
    static final Duration LINGER = Duration.ofSeconds(1);

    /** Terrain and news stop while the socket is not writable, so only a client that asks and never reads gets here. */
    private static final int MAX_BACKLOG_BYTES = 1 << 20;

    private final SocketChannel channel;
    private final Outlet outlet;
    private final Envelope envelope;
    private final Consumer<ServerMessage> onLastMessage;
    private final List<Run> runs = new ArrayList<>();
    private int frameBytes;
    private boolean open = true;

    @SuppressWarnings("ArrayRecordComponent") // Never compared or written to.
    private record Run(byte[] frames, int offset, int length) {}

    ChannelLink(SocketChannel channel, Envelope envelope, Consumer<ServerMessage> onLastMessage) {
        this.channel = channel;
        outlet = new Outlet(channel, channel.pipeline().get(SslHandler.class) == null);
        this.envelope = envelope;
        this.onLastMessage = onLastMessage;
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public void write(byte[] frames, int offset, int length) {
        if (!open) {
            return;
        }
        if (frameBytes + length > Outlet.BATCH_BYTES - Envelope.MAX_HEADER_BYTES) {
            sendBatch();
        }
        runs.add(new Run(frames, offset, length));
        frameBytes += length;
    }

    void write(ServerMessage message) {
        byte[] frame = Frames.of(message);
        write(frame, 0, frame.length);
    }

    @Override
    public void flush() {
        sendBatch();
        if (outlet.backlogBytes() > MAX_BACKLOG_BYTES) {
            disconnect(Disconnect.Reason.TIMED_OUT, "the client does not read the answers that it asks for");
        }
    }

    @Override
    public boolean isWritable() {
        return outlet.isWritable();
    }

    @Override
    public void disconnect(Disconnect.Reason reason, String detail) {
        endWith(ServerMessage.newBuilder()
                .setDisconnect(Disconnect.newBuilder().setReason(reason).setDetail(detail))
                .build());
    }

    /** Sends bytes of the transport's own, between two batches. */
    void sendControl(ByteBuf bytes) {
        outlet.queue(bytes);
    }

    /** Ends the connection with a verdict that does not admit the player. */
    void turnAway(Gate.Verdict verdict) {
        if (verdict instanceof Gate.Refused refused) {
            disconnect(refused.reason(), refused.detail());
        } else if (verdict instanceof Gate.Redirected redirected) {
            endWith(ServerMessage.newBuilder()
                    .setRedirect(redirected.redirect())
                    .build());
        }
    }

    private void endWith(ServerMessage last) {
        if (!open) {
            return;
        }
        write(last);
        open = false;
        onLastMessage.accept(last);
        sendBatch();
        outlet.queue(envelope.last()).addListener(written -> channel.shutdownOutput());
        var closing = channel.eventLoop().schedule(this::reset, LINGER.toNanos(), TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(closed -> closing.cancel(false));
    }

    @Override
    public void giveWay() {
        disconnect(Disconnect.Reason.OVERLOADED, "too many connections are waiting to log in");
        closeNow();
    }

    /** Goes past TLS, whose own close waits seconds more for a client that does not read, and logs a line for each. */
    void closeNow() {
        ChannelHandlerContext first = channel.pipeline().firstContext();
        (first == null ? channel : first).close();
    }

    /** The socket has closed. */
    void closed() {
        open = false;
        runs.clear();
        frameBytes = 0;
    }

    /** Frees what the kernel still holds for a client that is not reading it. */
    private void reset() {
        channel.config().setOption(ChannelOption.SO_LINGER, 0);
        closeNow();
    }

    private void sendBatch() {
        if (frameBytes > 0) {
            ByteBuf batch = outlet.buffer(Envelope.MAX_HEADER_BYTES + frameBytes);
            envelope.open(batch, frameBytes);
            for (Run run : runs) {
                batch.writeBytes(run.frames, run.offset, run.length);
            }
            runs.clear();
            frameBytes = 0;
            outlet.send(batch);
        }
    }
}
