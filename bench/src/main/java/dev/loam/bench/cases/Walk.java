package dev.loam.bench.cases;

import dev.loam.bench.rig.Bot;
import dev.loam.bench.rig.Waits;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Moves each bot 20 times a second. It runs on the bots' event loop, and the main thread reads its progress. */
final class Walk implements AutoCloseable {
    /** Real players do not all move at one instant, so a tenth of the bots move in each tenth of a tick. */
    private static final int PHASES = 10;

    private static final int STEPS_PER_SECOND = PHASES * Protocol.TICKS_PER_SECOND;
    private static final int MAX_SAMPLED_BOTS = 25;

    /** Where each bot is at each time. */
    interface Route {
        Position at(int bot, double seconds);
    }

    /** Totals since the start. {@code missing} is the sum of the samples' shares. */
    record Progress(long moves, long samples, double missing) {}

    private final List<Bot> bots;
    private final Route route;
    private final Future<?> task;
    private final long startNanos = System.nanoTime();
    private long steps;
    private long sampledSecond;
    private long moves;
    private long samples;
    private double missing;

    Walk(List<Bot> bots, Route route) {
        this.bots = List.copyOf(bots);
        this.route = route;
        task = Bot.LOOP.scheduleAtFixedRate(this::catchUp, 0, 1_000_000 / STEPS_PER_SECOND, TimeUnit.MICROSECONDS);
    }

    synchronized Progress progress() {
        return new Progress(moves, samples, missing);
    }

    @Override
    public void close() {
        task.cancel(false);
    }

    /** A busy loop runs a task late. Steps more than a tick overdue are left out, which the count of moves shows. */
    private synchronized void catchUp() {
        long due = (long) (Waits.secondsSince(startNanos) * STEPS_PER_SECOND);
        steps = Math.max(steps, due - PHASES);
        while (steps < due) {
            step();
        }
        if (steps / STEPS_PER_SECOND > sampledSecond) {
            sampledSecond = steps / STEPS_PER_SECOND;
            for (Bot bot : bots.subList(0, Math.min(bots.size(), MAX_SAMPLED_BOTS))) {
                missing += bot.missingShare();
                samples++;
            }
        }
    }

    private void step() {
        steps++;
        for (int bot = (int) (steps % PHASES); bot < bots.size(); bot += PHASES) {
            bots.get(bot).move(route.at(bot, (double) steps / STEPS_PER_SECOND));
            moves++;
        }
    }
}
