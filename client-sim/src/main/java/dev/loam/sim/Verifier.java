package dev.loam.sim;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.sim.ledger.Entry;
import dev.loam.sim.report.Tally.Count;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Visits plots, taking each from a queue that all verifiers share, and compares them with the ledger. */
final class Verifier implements Behaviour {
    /** Enough for a plot, whose corners are a chunk away on each axis. */
    static final int VIEW_BLOCKS = 64;

    private final Queue<Map.Entry<BlockPos, List<Entry>>> plots;
    private final Position start;
    private Map.@Nullable Entry<BlockPos, List<Entry>> plot;

    Verifier(Queue<Map.Entry<BlockPos, List<Entry>>> plots, Position idle) {
        this.plots = plots;
        plot = plots.poll();
        start = plot == null ? idle : Position.standingIn(plot.getKey());
    }

    @Override
    public Position start() {
        return start;
    }

    @Override
    public boolean readsVoxels() {
        return true;
    }

    @Override
    public void onArrival(Bot bot) {
        if (plot != null) {
            for (Entry entry : plot.getValue()) {
                entry.faultIn(bot.client().world()).ifPresent(bot::mismatch);
            }
            bot.tally.add(Count.EDITS_VERIFIED, plot.getValue().size());
        }
        plot = plots.poll();
        if (plot == null) {
            bot.leave();
        } else {
            bot.teleport(Position.standingIn(plot.getKey()));
        }
    }
}
