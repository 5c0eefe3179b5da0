package dev.loam.server.world;

import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jctools.queues.MpscUnboundedArrayQueue;

/** How other threads get work to the world's. Any thread may add; the order of one thread's tasks is kept. */
final class Inbox {
    /** About ten ticks of moves from 25,000 players, or as many block changes. */
    private static final long MAX_WEIGHT = 256 << 10;

    private final Queue<Task> tasks = new MpscUnboundedArrayQueue<>(1024);
    private final AtomicLong weight = new AtomicLong();

    private record Task(Runnable work, int weight) {}

    /** For work that its source bounds, such as the result of a job, or a player's leaving. */
    void post(Runnable work) {
        tasks.add(new Task(work, 0));
    }

    /**
     * For work whose amount is up to clients. Returns false if the world is too far behind to take it. Heavy tasks get
     * half of the room, so that one player's flood of large edits cannot crowd out the others' moves.
     */
    boolean offer(Runnable work, int taskWeight) {
        if (weight.get() >= (taskWeight > 1 ? MAX_WEIGHT / 2 : MAX_WEIGHT)) {
            return false;
        }
        weight.addAndGet(taskWeight);
        return tasks.add(new Task(work, taskWeight));
    }

    /** Runs the tasks that are waiting now, and leaves later ones, so that a flood cannot put off the tick. */
    int drain() {
        int waiting = tasks.size();
        long drained = 0;
        for (int i = 0; i < waiting; i++) {
            Task task = tasks.remove();
            task.work.run();
            drained += task.weight;
        }
        weight.addAndGet(-drained);
        return waiting;
    }
}
