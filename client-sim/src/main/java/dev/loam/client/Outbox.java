package dev.loam.client;

import dev.loam.protocol.Frames;
import dev.loam.protocol.Outlet;
import dev.loam.protocol.v1.ClientMessage;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/** Gathers one socket's messages into one write. Owned by its event loop. */
final class Outbox {
    private static final int FIRST_BYTES = 128;

    private final Outlet outlet;
    private byte[] bytes = new byte[FIRST_BYTES];
    private int size;

    Outbox(Outlet outlet) {
        this.outlet = outlet;
    }

    int sizeBytes() {
        return size;
    }

    void add(ClientMessage message) {
        int length = Frames.length(message);
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * bytes.length));
        }
        Frames.write(message, bytes, size);
        size += length;
    }

    /** Returns false if more now waits than the channel may hold. */
    boolean write() {
        if (size == 0) {
            return true;
        }
        ByteBuf batch = outlet.buffer(size).writeBytes(bytes, 0, size);
        size = 0;
        if (bytes.length > Outlet.BATCH_BYTES) {
            bytes = new byte[FIRST_BYTES];
        }
        outlet.send(batch);
        return outlet.isWritable();
    }
}
