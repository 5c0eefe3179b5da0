package dev.loam.server.world;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;

/** Work that waits for its chunks to load, and holds them meanwhile. Each author's work runs in order. */
final class Waiting {
    private final WorldContext context;
    private final LoadScheduler scheduler;
    private final Map<Object, Queue<Entry>> queues = new LinkedHashMap<>();
    private boolean closed;

    /** Runs while the chunks are still held, or else is told that they did not load in time. */
    interface Work {
        void run(boolean loaded);
    }

    private record Entry(Claim claim, long deadlineNanos, Work work) {}

    Waiting(WorldContext context, LoadScheduler scheduler) {
        this.context = context;
        this.scheduler = scheduler;
    }

    boolean has(Object author) {
        return queues.containsKey(author);
    }

    void add(Object author, Claim claim, long timeoutNanos, Work work) {
        queues.computeIfAbsent(author, key -> new ArrayDeque<>())
                .add(new Entry(claim, context.nowNanos() + timeoutNanos, work));
    }

    /** From now on all work is out of time, so that a stop leaves none unanswered. */
    void close() {
        closed = true;
    }

    /** Runs all that is ready or out of time. */
    void resume() {
        queues.values().removeIf(this::resume);
    }

    /** Returns whether it emptied the queue. */
    private boolean resume(Queue<Entry> queue) {
        while (!queue.isEmpty()) {
            Entry entry = queue.element();
            boolean loaded = entry.claim.isLoaded();
            if (!loaded && !closed && entry.deadlineNanos - context.nowNanos() > 0) {
                return false;
            }
            queue.remove().work.run(loaded);
            scheduler.release(entry.claim);
        }
        return true;
    }
}
