package dev.loam.server.stream;

import dev.loam.server.world.Audience;
import dev.loam.server.world.Page;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** The streams of one thread. It runs a batch of work for them, and then flushes each that was touched, once. */
public final class StreamLoop implements Audience {
    private static final int SETTLE_GROUP = 32;

    /** A tick of a large crowd takes most of the loop's time, and pings and edits must not wait for all of it. */
    private static final int NEWS_BETWEEN_READS = 1024;

    private final Executor thread;
    private final Executor afterReading;
    private final LongSupplier clockNanos;
    private final StreamMetrics metrics;
    private final long maxInFlightBytes;
    private final Set<PlayerStream> streams = new LinkedHashSet<>();
    private final Queue<PlayerStream> unsettled = new ArrayDeque<>();
    private final Queue<Runnable> waitingNews = new ArrayDeque<>();
    private final Watchers watchers = new Watchers();
    private final CrowdStream.Scratch crowdScratch = new CrowdStream.Scratch();
    private final Bundles bundles;
    private long inFlightBytes;
    private boolean settleQueued;

    /**
     * While more than {@code maxInFlightBytes} are unanswered in all, every stream gets the smallest window. That
     * bounds what Netty and the kernel hold for clients that have stopped reading. Both executors are the loop's
     * thread; the second lets it read its sockets first.
     */
    public StreamLoop(
            Executor thread,
            Executor afterReading,
            LongSupplier clockNanos,
            StreamMetrics metrics,
            long maxInFlightBytes) {
        this.thread = thread;
        this.afterReading = afterReading;
        this.clockNanos = clockNanos;
        this.metrics = metrics;
        this.maxInFlightBytes = maxInFlightBytes;
        bundles = new Bundles(maxInFlightBytes / 4);
    }

    public PlayerStream open(Link link) {
        PlayerStream stream = new PlayerStream(this, link, crowdScratch);
        streams.add(stream);
        return stream;
    }

    @Override
    public void deliver(List<Runnable> news) {
        thread.execute(() -> {
            boolean idle = waitingNews.isEmpty();
            waitingNews.addAll(news);
            if (idle) {
                tellNews();
            }
        });
    }

    @Override
    public void chunksLoaded(Page page) {
        watchers.of(page).forEach(stream -> stream.chunksLoaded(page));
    }

    @Override
    public void chunkChanged(Page page, int slot, byte[] deltaFrame) {
        for (PlayerStream stream : watchers.of(page)) {
            stream.chunkChanged(page, slot, deltaFrame);
        }
    }

    @Override
    public void tileChanged(Page page, int slot) {
        watchers.of(page).forEach(stream -> stream.tileChanged(page, slot));
    }

    /** Pumps and flushes the streams that have been touched. One touched again meanwhile waits for the next time. */
    public void settle() {
        for (int count = unsettled.size(); count > 0 && !unsettled.isEmpty(); count--) {
            unsettled.remove().settle();
        }
        if (unsettled.isEmpty()) {
            crowdScratch.flushed();
        }
    }

    /** To be called about once a second. */
    public void checkAlive(long timeoutNanos) {
        List.copyOf(streams).forEach(stream -> stream.checkAlive(timeoutNanos));
        bundles.age();
    }

    /** A crowd's news is a tick's last, so its sockets can be flushed in groups, while they are still in the cache. */
    void settleIfMany() {
        if (unsettled.size() >= SETTLE_GROUP) {
            settle();
        }
    }

    private void tellNews() {
        try {
            // The slice grows with the queue, or a flood of edits could be read faster than it is answered.
            int slice = Math.max(NEWS_BETWEEN_READS, waitingNews.size() / 8);
            for (int told = 0; told < slice && !waitingNews.isEmpty(); told++) {
                waitingNews.remove().run();
            }
            settle();
        } finally {
            if (!waitingNews.isEmpty()) {
                afterReading.execute(this::tellNews);
            }
        }
    }

    void settleSoon() {
        if (!settleQueued) {
            settleQueued = true;
            thread.execute(() -> {
                settleQueued = false;
                settle();
            });
        }
    }

    void unsettle(PlayerStream stream) {
        unsettled.add(stream);
    }

    void forget(PlayerStream stream) {
        streams.remove(stream);
    }

    void countInFlight(long changeBytes) {
        inFlightBytes += changeBytes;
        metrics.inFlightBytes.add(changeBytes);
    }

    boolean isOverBudget() {
        return inFlightBytes > maxInFlightBytes;
    }

    long nowNanos() {
        return clockNanos.getAsLong();
    }

    Bundles bundles() {
        return bundles;
    }

    Watchers watchers() {
        return watchers;
    }

    StreamMetrics metrics() {
        return metrics;
    }
}
