package dev.loam.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** What a transport puts around a batch of frames. The frames themselves are the same bytes on each. */
enum Envelope {
    TCP {
        @Override
        void open(ByteBuf batch, int bytes) {}

        @Override
        ByteBuf last() {
            return Unpooled.EMPTY_BUFFER;
        }
    },

    /** A batch is one binary message, whose header shares its buffer: no copy and no write is added. */
    WEBSOCKET {
        @Override
        void open(ByteBuf batch, int bytes) {
            WebSocketFrames.writeHeader(batch, bytes);
        }

        @Override
        ByteBuf last() {
            return WebSocketFrames.close();
        }
    };

    static final int MAX_HEADER_BYTES = 10;

    /** Writes what goes before a batch of this many bytes. */
    abstract void open(ByteBuf batch, int bytes);

    /** What follows the last batch. */
    abstract ByteBuf last();
}
