package dev.loam.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.List;

/**
 * Cuts a socket's bytes into frames. It refuses a frame by its stated length, before buffering it, which Netty's own
 * protobuf decoder cannot. After one bad frame it ignores the rest. Owned by its channel's event loop.
 */
public abstract class FrameDecoder extends ByteToMessageDecoder {
    /** Four bytes of a varint already reach past the largest frame. */
    private static final int MAX_LENGTH_BYTES = 4;

    private boolean broken;

    /** The longest frame that may come next. */
    protected abstract int maxFrameBytes();

    /** Handles the frame that is {@code length} bytes of {@code bytes} from {@code offset}, valid during the call. */
    protected abstract void onFrame(ByteBuf bytes, int offset, int length) throws IOException;

    @Override
    protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws IOException {
        if (broken) {
            in.skipBytes(in.readableBytes());
            return;
        }
        broken = true;
        while (in.isReadable() && readFrame(in)) {
            // readFrame has handed the frame on.
        }
        broken = false;
    }

    private boolean readFrame(ByteBuf in) throws IOException {
        int length = 0;
        int at = in.readerIndex();
        for (int i = 0; i < MAX_LENGTH_BYTES; i++) {
            if (at == in.writerIndex()) {
                return false;
            }
            byte next = in.getByte(at++);
            length |= (next & 0x7F) << (7 * i);
            if (length > maxFrameBytes()) {
                break;
            }
            if (next >= 0) {
                if (in.writerIndex() - at < length) {
                    return false;
                }
                in.readerIndex(at + length);
                onFrame(in, at, length);
                return true;
            }
        }
        throw new ProtocolException("a message is longer than the limit of " + maxFrameBytes() + " bytes");
    }
}
