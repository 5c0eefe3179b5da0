package dev.loam.server.stream;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * How many bytes may be on their way to a client. Marks go into the stream and come back as credit, and each gives a
 * round trip. From those the window follows the link: large enough to fill it, and no larger than leaves a short queue,
 * so that pings and edits never wait long behind terrain.
 */
final class SendWindow {
    static final int MIN_BYTES = 16 << 10;

    /** A quarter of a second at 1 Mbit/s. */
    private static final int FIRST_BYTES = 32 << 10;

    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_GROWTH_PER_ROUND_TRIP = 4;
    private static final long TARGET_QUEUE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Queue<Mark> marks = new ArrayDeque<>();
    private long sizeBytes = FIRST_BYTES;
    private long sentBytes;
    private long markedBytes;
    private long creditedBytes;
    private long markedAtNanos;
    private long shortestTripNanos = Long.MAX_VALUE;

    /** How much of a full window waits in a queue. The rest is on its way. */
    private double queuedShare = 1;

    private record Mark(long id, long sentBytes, long inFlightBytes, long sentAtNanos) {}

    long sizeBytes() {
        return sizeBytes;
    }

    /** The speed that the window is sized for. */
    double bytesPerSecond() {
        return sizeBytes * queuedShare * TimeUnit.SECONDS.toNanos(1) / TARGET_QUEUE_NANOS;
    }

    long inFlightBytes() {
        return sentBytes - creditedBytes;
    }

    long unmarkedBytes() {
        return sentBytes - markedBytes;
    }

    /**
     * Credit comes a mark at a time, and each costs both ends a system call. So marks are as far apart as they can be
     * without the link running dry: half of the queue.
     */
    long bytesUntilMark(long windowBytes) {
        return (long) (windowBytes * queuedShare / 2) - unmarkedBytes();
    }

    void sent(int bytes) {
        sentBytes += bytes;
    }

    /**
     * An id for the next mark. It is random, so that only a client that has read the mark can answer it. Its top bit
     * is set, so that its length on the wire, and with it all pacing, owes nothing to chance.
     */
    static long newMarkId() {
        return ThreadLocalRandom.current().nextLong() | Long.MIN_VALUE;
    }

    /** Notes that a mark was the last thing sent. */
    void marked(long id, long nowNanos) {
        marks.add(new Mark(id, sentBytes, inFlightBytes(), nowNanos));
        markedBytes = sentBytes;
        markedAtNanos = nowNanos;
    }

    /** Returns false if no such mark is waiting. Credit for a mark covers the ones before it. */
    boolean credit(long id, long nowNanos) {
        while (!marks.isEmpty()) {
            Mark mark = marks.remove();
            if (mark.id == id) {
                creditedBytes = mark.sentBytes;
                resize(mark.inFlightBytes, Math.max(1, nowNanos - mark.sentAtNanos));
                return true;
            }
        }
        return false;
    }

    int unansweredMarks() {
        return marks.size();
    }

    /** How long the oldest unanswered mark has waited; 0 if there is none. */
    long unansweredNanos(long nowNanos) {
        return marks.isEmpty() ? 0 : nowNanos - marks.element().sentAtNanos;
    }

    long sinceMarkNanos(long nowNanos) {
        return nowNanos - markedAtNanos;
    }

    /** The link delivered so many bytes in one trip, so it can carry in proportion over the trip that is aimed at. */
    private void resize(long deliveredBytes, long tripNanos) {
        shortestTripNanos = Math.min(shortestTripNanos, tripNanos);
        queuedShare = (double) TARGET_QUEUE_NANOS / (shortestTripNanos + TARGET_QUEUE_NANOS);
        double scale = (double) (shortestTripNanos + TARGET_QUEUE_NANOS) / tripNanos;
        long fitting = (long) (deliveredBytes * Math.min(scale, MAX_GROWTH_PER_ROUND_TRIP));
        // A quick trip with little in flight says nothing against the window, and one slow trip may be a hiccup.
        long resized =
                scale >= 1 ? Math.max(sizeBytes, fitting) : Math.min(sizeBytes, Math.max(sizeBytes / 2, fitting));
        sizeBytes = Math.max(MIN_BYTES, Math.min(MAX_BYTES, resized));
    }
}
