package dev.loam.server.net;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.stream.StreamLoop;
import dev.loam.server.world.Allowance;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The connections of one event loop, and the limits that they share. */
final class GameLoop {
    /** A connection that has not logged in. */
    interface Pending {
        /** Closes at once, to make room for a newer one. */
        void giveWay();
    }

    /** About ten loads of the browser client. Strangers ask for it, and the players' loop has to send it. */
    private static final int PAGE_BYTES_PER_SECOND = 16 << 20;

    private final Allowance pages = Allowance.forClient(System.nanoTime());
    private final StreamLoop streams;
    private final ReadPause readPause;
    private final int maxPendingLogins;
    private final long maxPartialBytes;
    private final Set<ChannelLink> links = new HashSet<>();
    private final Set<Pending> pendingOldestFirst = new LinkedHashSet<>();
    private final CountDownLatch emptied = new CountDownLatch(1);
    private long partialBytes;
    private boolean closing;

    GameLoop(StreamLoop streams, ReadPause readPause, int maxPendingLogins, long maxPartialBytes) {
        this.streams = streams;
        this.readPause = readPause;
        this.maxPendingLogins = maxPendingLogins;
        this.maxPartialBytes = maxPartialBytes;
    }

    ReadPause readPause() {
        return readPause;
    }

    StreamLoop streams() {
        return streams;
    }

    void opened(ChannelLink link) {
        links.add(link);
        waiting(link);
    }

    /** At the limit the oldest gives way, so that idle strangers cannot keep out those who log in promptly. */
    void waiting(Pending connection) {
        pendingOldestFirst.add(connection);
        if (pendingOldestFirst.size() > maxPendingLogins) {
            Pending oldest = pendingOldestFirst.iterator().next();
            pendingOldestFirst.remove(oldest);
            oldest.giveWay();
        }
    }

    void stoppedWaiting(Pending connection) {
        pendingOldestFirst.remove(connection);
    }

    void closed(ChannelLink link) {
        links.remove(link);
        pendingOldestFirst.remove(link);
        noteIfEmptied();
    }

    /** Counts the bytes held for messages that have not arrived in full, and returns whether there is room. */
    boolean countPartial(int changeBytes) {
        partialBytes += changeBytes;
        return partialBytes <= maxPartialBytes;
    }

    /** Counts the bytes of an HTTP answer, and returns whether it may be sent. */
    boolean countPage(int bytes) {
        return pages.spend(Allowance.costNanos(bytes, PAGE_BYTES_PER_SECOND), System.nanoTime());
    }

    void disconnectAll(Disconnect.Reason reason, String detail) {
        closing = true;
        List.copyOf(links).forEach(link -> link.disconnect(reason, detail));
        noteIfEmptied();
    }

    /** For another thread, after {@link #disconnectAll}. */
    void awaitEmpty(long deadlineNanos) {
        try {
            boolean unused = emptied.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void noteIfEmptied() {
        if (closing && links.isEmpty()) {
            emptied.countDown();
        }
    }
}
