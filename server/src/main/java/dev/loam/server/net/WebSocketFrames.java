package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.PROTOCOL_ERROR;
import static dev.loam.protocol.v1.Disconnect.Reason.RATE_LIMITED;

import dev.loam.server.world.Allowance;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/**
 * Turns a client's WebSocket frames (RFC 6455, section 5) back into the bytes that TCP would carry. Netty's decoder
 * holds a frame until it is whole, out of sight of {@link Connection}'s limits on size and memory; this one passes a
 * payload on as it arrives, and heeds no boundary between messages. Owned by its channel's event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, which is what is listened for.
final class WebSocketFrames extends ChannelInboundHandlerAdapter {
    private static final int FINAL = 0x80;
    private static final int MASKED = 0x80;
    private static final int CONTINUATION = 0x0;
    private static final int BINARY = 0x2;
    private static final int CLOSE = 0x8;
    private static final int PING = 0x9;
    private static final int PONG = 0xA;
    private static final int MAX_SHORT_BYTES = 125;
    private static final int LENGTH_IN_TWO_BYTES = 126;
    private static final int LENGTH_IN_EIGHT_BYTES = 127;
    private static final int NORMAL_CLOSURE = 1000;

    /** Leaves room for Fetches, which the limit on messages does not count. */
    private static final int MIN_FRAMES_PER_SECOND = 500;

    private final ChannelLink link;
    private final int framesPerSecond;
    private final Allowance frames = Allowance.forClient(System.nanoTime());
    private long payloadLeft;

    /** The start of a header or of a control frame: copied, so that it does not pin the buffer that it came in. */
    private byte[] unread = {};

    /** Turned so that its top byte is the one for the next byte of the payload. */
    private int mask;

    /** Pings and empty frames are no messages, so frames have a limit of their own, which messages reach first. */
    WebSocketFrames(ChannelLink link, int messagesPerSecond) {
        this.link = link;
        framesPerSecond = Math.max(MIN_FRAMES_PER_SECOND, 2 * messagesPerSecond);
    }

    /** The header of a binary message. */
    static void writeHeader(ByteBuf out, int bytes) {
        out.writeByte(FINAL | BINARY);
        if (bytes <= MAX_SHORT_BYTES) {
            out.writeByte(bytes);
        } else if (bytes <= 0xFFFF) {
            out.writeByte(LENGTH_IN_TWO_BYTES).writeShort(bytes);
        } else {
            out.writeByte(LENGTH_IN_EIGHT_BYTES).writeLong(bytes);
        }
    }

    static ByteBuf close() {
        return control(CLOSE, Short.BYTES).writeShort(NORMAL_CLOSURE);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf in = (ByteBuf) message;
        if (unread.length > 0) {
            in = Unpooled.wrappedBuffer(Unpooled.wrappedBuffer(unread), in);
        }
        try {
            while (link.isOpen() && in.isReadable() && (payloadLeft > 0 || readHeader(context, in))) {
                int bytes = (int) Math.min(payloadLeft, in.readableBytes());
                payloadLeft -= bytes;
                context.fireChannelRead(unmask(in.readBytes(bytes)));
            }
            unread = ByteBufUtil.getBytes(in, in.readerIndex(), link.isOpen() ? in.readableBytes() : 0);
        } finally {
            in.release();
        }
    }

    /** Returns false, having read nothing, until the header is whole. A control frame is read and answered at once. */
    private boolean readHeader(ChannelHandlerContext context, ByteBuf in) {
        if (in.readableBytes() < 2) {
            return false;
        }
        int first = in.getUnsignedByte(in.readerIndex());
        int second = in.getUnsignedByte(in.readerIndex() + 1);
        int size = second & ~MASKED;
        boolean data = (first & ~FINAL) == BINARY || (first & ~FINAL) == CONTINUATION;
        boolean control = first >= (FINAL | CLOSE) && first <= (FINAL | PONG) && size <= MAX_SHORT_BYTES;
        if (second == size || !(data || control)) {
            link.disconnect(PROTOCOL_ERROR, "WebSocket messages must be binary and masked, with no extension");
            return false;
        }
        int extra = size == LENGTH_IN_EIGHT_BYTES ? Long.BYTES : size == LENGTH_IN_TWO_BYTES ? Short.BYTES : 0;
        if (in.readableBytes() < 2 + extra + Integer.BYTES + (control ? size : 0)) {
            return false;
        }
        in.skipBytes(2);
        long length = extra == 0 ? size : extra == Short.BYTES ? in.readUnsignedShort() : in.readLong();
        mask = in.readInt();
        if (length < 0) {
            link.disconnect(PROTOCOL_ERROR, "a WebSocket frame's length is not valid");
        } else if (!frames.spend(Allowance.costNanos(1, framesPerSecond), System.nanoTime())) {
            link.disconnect(RATE_LIMITED, "more than " + framesPerSecond + " WebSocket frames a second");
        } else if (control) {
            answer(context, first & ~FINAL, unmask(in.readSlice(size)));
        } else {
            payloadLeft = length;
        }
        return true;
    }

    private void answer(ChannelHandlerContext context, int opcode, ByteBuf payload) {
        if (opcode == CLOSE) {
            link.sendControl(close());
            context.close();
        } else if (opcode == PING && link.isWritable()) {
            link.sendControl(control(PONG, payload.readableBytes()).writeBytes(payload));
        }
    }

    private ByteBuf unmask(ByteBuf payload) {
        int at = 0;
        for (; at + Integer.BYTES <= payload.writerIndex(); at += Integer.BYTES) {
            payload.setInt(at, payload.getInt(at) ^ mask);
        }
        for (; at < payload.writerIndex(); at++) {
            mask = Integer.rotateLeft(mask, Byte.SIZE);
            payload.setByte(at, payload.getByte(at) ^ mask);
        }
        return payload;
    }

    private static ByteBuf control(int opcode, int bytes) {
        return Unpooled.buffer(2 + bytes).writeByte(FINAL | opcode).writeByte(bytes);
    }
}
