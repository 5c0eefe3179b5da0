package dev.loam.sim;

import dev.loam.protocol.Protocol;
import dev.loam.sim.report.Tally;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Ticks all the bots of one event loop from one timer, a slice of them at a time, as real players are out of step. */
final class BotLoop {
    private static final int SLICES = 10;
    private static final long SLICE_NANOS = TimeUnit.SECONDS.toNanos(1) / Protocol.TICKS_PER_SECOND / SLICES;

    final EventLoop loop;
    private final Stage stage;
    private final Tally tally;
    private final List<Bot> bots = new ArrayList<>();
    private long dueNanos;
    private int slice;
    private boolean dismissed;

    BotLoop(EventLoop loop, Stage stage) {
        this.loop = loop;
        this.stage = stage;
        tally = stage.tally;
        loop.execute(() -> {
            dueNanos = System.nanoTime();
            tickSlices();
        });
    }

    void add(Bot bot) {
        loop.execute(() -> bots.add(bot));
    }

    /** Returns once every bot of this loop has been dismissed. */
    void dismiss(boolean judge) {
        loop.submit(() -> {
                    dismissed = true;
                    bots.forEach(bot -> bot.guard(() -> bot.dismiss(judge)));
                })
                .syncUninterruptibly();
    }

    /** Runs every slice that is due, but no bot twice: after a pause there is no burst of moves to catch up. */
    private void tickSlices() {
        if (dismissed) {
            return;
        }
        long now = System.nanoTime();
        tally.time(Tally.Timing.SIM_LAG, now - dueNanos);
        long missed = Math.max(0, (now - dueNanos) / SLICE_NANOS - (SLICES - 1));
        dueNanos += missed * SLICE_NANOS;
        tally.add(Tally.Count.SIM_TICKS_MISSED, missed * bots.size() / SLICES);
        int ticks = 0;
        for (; dueNanos <= now; dueNanos += SLICE_NANOS) {
            int nowMillis = stage.millis();
            for (int i = slice; i < bots.size(); i += SLICES, ticks++) {
                Bot bot = bots.get(i);
                bot.guard(() -> bot.tick(nowMillis));
            }
            slice = (slice + 1) % SLICES;
        }
        tally.add(Tally.Count.SIM_TICKS, ticks);
        var unused = loop.schedule(this::tickSlices, dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
}
