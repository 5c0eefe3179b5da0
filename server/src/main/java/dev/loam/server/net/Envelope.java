package dev.loam.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;

/** What a transport puts around a batch of frames. The frames themselves are the same bytes on each. */
enum Envelope {
    TCP {
        @Override
        ByteBuf open(ByteBufAllocator allocator, int bytes) {
            return allocator.directBuffer(bytes);
        }

        @Override
        ByteBuf last() {
            return Unpooled.EMPTY_BUFFER;
        }
    },

    /** A batch is one binary message, whose header shares its buffer: no copy and no write is added. */
    WEBSOCKET {
        @Override
        ByteBuf open(ByteBufAllocator allocator, int bytes) {
            return WebSocketFrames.binary(allocator, bytes);
        }

        @Override
        ByteBuf last() {
            return WebSocketFrames.close();
        }
    };

    /** A buffer with room for exactly this many more bytes. */
    abstract ByteBuf open(ByteBufAllocator allocator, int bytes);

    /** What follows the last batch. */
    abstract ByteBuf last();
}
