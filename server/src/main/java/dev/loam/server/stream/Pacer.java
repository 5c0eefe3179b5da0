package dev.loam.server.stream;

import dev.loam.protocol.Frames;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Mark;
import dev.loam.protocol.v1.ServerMessage;

/**
 * Everything sent to one client passes through here, to be counted and marked. There are three classes of traffic.
 * Terrain waits for room in the window. News (deltas and crowds) may go some way past it, and is skipped and made good
 * later beyond that. Answers always go, and are bounded by the client's own rate of asking.
 */
final class Pacer {
    private static final int NEWS_ALLOWANCE_BYTES = 64 << 10;

    /** News alone needs few marks, and each costs both ends a system call. */
    private static final int NEWS_MARK_GAP_BYTES = 48 << 10;

    /** At 8 Mbit/s, a link carries a page of chunks in a few hundredths of a second. */
    private static final int FAST_BYTES_PER_SECOND = 1_000_000;

    /** With a last frame of 64 KB, a run still fits in one batch on a socket. */
    private static final int MAX_RUN_BYTES = 60 << 10;

    /** The answer to any one of them brings another chance to ask. */
    private static final int MANY_MARKS = 64;

    private final Link link;
    private final StreamLoop loop;
    private final SendWindow window = new SendWindow();
    private StreamMetrics.OfWorld metrics;
    private int unflushedBytes;

    Pacer(Link link, StreamLoop loop) {
        this.link = link;
        this.loop = loop;
        metrics = loop.metrics().of(Protocol.DEFAULT_WORLD);
    }

    /** From now on, what is sent counts for this world. */
    void countFor(String world) {
        metrics = loop.metrics().of(world);
    }

    StreamMetrics.OfWorld metrics() {
        return metrics;
    }

    boolean hasRoomForTerrain() {
        return window.inFlightBytes() < windowBytes() && link.isWritable();
    }

    /** The frames of one write of terrain must start within this many bytes, which is at least 1. */
    long runBytes() {
        long roomBytes = Math.min(windowBytes() - window.inFlightBytes(), window.bytesUntilMark(windowBytes()));
        return Math.max(1, Math.min(MAX_RUN_BYTES, roomBytes));
    }

    boolean isFast() {
        return window.bytesPerSecond() >= FAST_BYTES_PER_SECOND;
    }

    boolean hasRoomForNews(int bytes) {
        return window.inFlightBytes() + bytes < windowBytes() + NEWS_ALLOWANCE_BYTES && link.isWritable();
    }

    void send(ServerMessage.Builder message) {
        send(Frames.of(message.build()));
    }

    void send(byte[] frame) {
        send(frame, 0, frame.length);
    }

    void send(byte[] frames, int offset, int length) {
        link.write(frames, offset, length);
        window.sent(length);
        unflushedBytes += length;
    }

    void sendTerrain(byte[] frame) {
        sendTerrain(frame, 0, frame.length);
    }

    void sendTerrain(byte[] frames, int offset, int length) {
        send(frames, offset, length);
        if (window.bytesUntilMark(windowBytes()) <= 0) {
            mark();
        }
    }

    /** Asks for credit for all that has been sent, unless that has been asked already or many answers are due. */
    void askForCredit() {
        if (window.unmarkedBytes() > 0 && window.unansweredMarks() < MANY_MARKS) {
            mark();
        }
    }

    /** Returns false if the credit answers no mark. */
    boolean credit(long markId) {
        long before = window.inFlightBytes();
        boolean known = window.credit(markId, loop.nowNanos());
        loop.countInFlight(window.inFlightBytes() - before);
        return known;
    }

    void flush() {
        if (window.unmarkedBytes() >= NEWS_MARK_GAP_BYTES) {
            mark();
        }
        if (unflushedBytes > 0) {
            loop.countInFlight(unflushedBytes);
            metrics.bytesSent.increment(unflushedBytes);
            unflushedBytes = 0;
            link.flush();
        }
    }

    /** Marks a quiet connection now and then, and drops a client that has stopped answering. */
    void checkAlive(long timeoutNanos) {
        long now = loop.nowNanos();
        if (window.unansweredNanos(now) > timeoutNanos) {
            link.disconnect(Disconnect.Reason.TIMED_OUT, "the client stopped reading, or answering marks");
        } else if (window.sinceMarkNanos(now) > timeoutNanos / 3) {
            mark();
            flush();
        }
    }

    void close() {
        loop.countInFlight(unflushedBytes - window.inFlightBytes());
    }

    private long windowBytes() {
        return loop.isOverBudget() ? SendWindow.MIN_BYTES : window.sizeBytes();
    }

    private void mark() {
        long id = SendWindow.newMarkId();
        send(ServerMessage.newBuilder().setMark(Mark.newBuilder().setId(id)));
        window.marked(id, loop.nowNanos());
    }
}
