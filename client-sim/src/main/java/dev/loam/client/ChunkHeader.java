package dev.loam.client;

import dev.loam.protocol.ChunkPos;
import io.netty.buffer.ByteBuf;

/**
 * Reads the start of a Chunk or a Delta where it lies, for a light client. Both are an address, a revision and a
 * payload. Any layout but the usual one is left to protobuf's own parser. Owned by one event loop.
 */
final class ChunkHeader {
    private static final int ADDRESS_TAG = 1 << 3 | 2;
    private static final int REVISION_TAG = 2 << 3;
    private static final int PAYLOAD_TAG = 3 << 3 | 2;

    private int at;
    private int end;
    private long face;
    private long x;
    private long y;
    private long z;
    private long level;
    private long revision;

    /** Returns false unless the frame, whose first byte is its kind, has the usual layout. */
    boolean read(ByteBuf bytes, int offset, int length) {
        at = offset + 1;
        end = offset + length;
        if (!isRest(varint(bytes))) {
            return false;
        }
        long addressLength = field(bytes, ADDRESS_TAG);
        int addressStart = at;
        face = field(bytes, 1 << 3);
        x = field(bytes, 2 << 3);
        y = field(bytes, 3 << 3);
        z = field(bytes, 4 << 3);
        level = field(bytes, 5 << 3);
        // The revision has the tag of an address's x, so at the origin this reads too far and gives up.
        if (at - addressStart != addressLength) {
            return false;
        }
        revision = field(bytes, REVISION_TAG);
        return isRest(field(bytes, PAYLOAD_TAG));
    }

    ChunkPos chunk() {
        return ChunkPos.checked((int) face, unzigzag(x), unzigzag(y), unzigzag(z), (int) level);
    }

    long revision() {
        return revision;
    }

    int payloadBytes() {
        return end - at;
    }

    private boolean isRest(long length) {
        return at <= end && length == end - at;
    }

    /** The field's value, or 0 if the next field is another. */
    private long field(ByteBuf bytes, int tag) {
        if (at >= end || bytes.getByte(at) != tag) {
            return 0;
        }
        at++;
        return varint(bytes);
    }

    /** A varint that is cut short or too long moves the cursor past the end, which fails the read. */
    private long varint(ByteBuf bytes) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
            byte next = bytes.getByte(at++);
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        at = end + 1;
        return 0;
    }

    private static long unzigzag(long value) {
        return (value >>> 1) ^ -(value & 1);
    }
}
