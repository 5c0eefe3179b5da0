package dev.loam.server.stream;

import dev.loam.protocol.v1.Disconnect;

/** The way to one client. */
public interface Link {
    /** Queues one or more whole frames. The array is shared with other links, and is read until the next flush. */
    void write(byte[] frames, int offset, int length);

    void flush();

    /** Whether the socket is taking what it is given. When that comes back, {@link PlayerStream#resume} is called. */
    boolean isWritable();

    /** Sends what is queued, says why, and closes. Later writes are ignored. */
    void disconnect(Disconnect.Reason reason, String detail);
}
