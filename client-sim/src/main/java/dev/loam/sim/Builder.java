package dev.loam.sim;

import dev.loam.client.BlockEdit;
import dev.loam.client.LocalWorld;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.sim.ledger.Batch;
import dev.loam.sim.ledger.Ledger;
import dev.loam.sim.ledger.Site;
import dev.loam.sim.report.Tally.Count;
import dev.loam.sim.report.Tally.Timing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Fills a plot of its own at a steady rate, each cell once, and then teleports to its next plot. */
final class Builder implements Behaviour {
    private static final int MAX_OUTSTANDING_EDITS = 4096;

    /** What all builders of a run share. Builder i has plots i, i + builders, and so on. */
    record Job(
            Site site,
            Geometry geometry,
            Ledger ledger,
            int builders,
            double changesPerSecond,
            int batchSize,
            long editsEach) {}

    private final Job job;
    private final Position start;
    /** Acknowledged, but not yet in the bot's own copy of the world. */
    private final Deque<Batch> unseen = new ArrayDeque<>();

    private int plot;
    private int nextCell;
    private long sent;
    private int unanswered;
    private double allowance;
    private int lastMillis;
    private int stone;
    private int dirt;

    Builder(Job job, int index) {
        this.job = job;
        start = claimPlot(index);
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
        stone = bot.client().world().blockId("stone");
        dirt = bot.client().world().blockId("dirt");
        lastMillis = bot.stage.millis();
        allowance = Math.max(allowance, job.batchSize());
    }

    @Override
    public void act(Bot bot) {
        int now = bot.stage.millis();
        allowance += (now - lastMillis) / 1e3 * job.changesPerSecond();
        allowance = Math.min(allowance, job.changesPerSecond() + job.batchSize());
        lastMillis = now;
        boolean settled = outstanding(bot).isEmpty();
        int cells = job.site().cellsPerPlot();
        if (sent == job.editsEach() && settled) {
            bot.leave();
            return;
        }
        if (nextCell == cells && settled) {
            bot.teleport(claimPlot(plot + job.builders()));
            return;
        }
        while (allowance >= job.batchSize()
                && nextCell < cells
                && sent < job.editsEach()
                && unanswered + unseen.size() < MAX_OUTSTANDING_EDITS) {
            int size = Math.min(job.batchSize(), cells - nextCell);
            List<BlockEdit> changes = plan(bot.client().world(), size);
            if (changes.size() < size) {
                bot.mismatch("it cannot build, since a chunk of its plot is unavailable or out of view");
                bot.leave();
                return;
            }
            nextCell += size;
            allowance -= size;
            send(bot, changes);
        }
    }

    @Override
    public Optional<String> outstanding(Bot bot) {
        while (!unseen.isEmpty()
                && unseen.getFirst().countIn(bot.client().world())
                        == unseen.getFirst().size()) {
            unseen.removeFirst();
        }
        if (unanswered > 0) {
            return Optional.of("the answers to its edits");
        }
        return unseen.isEmpty() ? Optional.empty() : Optional.of("the deltas of its acknowledged edits");
    }

    /** Each change differs from what is there, or its loss would not show. Every other batch is conditional. */
    private List<BlockEdit> plan(LocalWorld world, int size) {
        boolean conditional = sent % 2 == 0;
        BlockPos center = job.site().center(plot);
        List<BlockEdit> changes = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            BlockPos at = job.site().cell(center, nextCell + i);
            world.block(at).ifPresent(old -> {
                int block = old == stone ? dirt : stone;
                changes.add(conditional ? BlockEdit.replace(at, old, block) : BlockEdit.set(at, block));
            });
        }
        return changes;
    }

    private void send(Bot bot, List<BlockEdit> changes) {
        Batch batch = Batch.of(changes);
        long id = job.ledger().sent(batch);
        long sentNanos = System.nanoTime();
        sent++;
        unanswered++;
        bot.tally.add(Count.EDITS_SENT, 1);
        var unused = bot.client().edit(changes).whenComplete((result, lost) -> {
            unanswered--;
            // One that was cut off stays unanswered in the ledger.
            if (result != null) {
                bot.guard(() -> answered(bot, id, batch, result.getStatus(), sentNanos));
            }
        });
    }

    private void answered(Bot bot, long id, Batch batch, EditResult.Status status, long sentNanos) {
        job.ledger().answered(id, status);
        if (status == EditResult.Status.COMMITTED) {
            unseen.addLast(batch);
            bot.tally.add(Count.EDITS_ACKED, 1);
            bot.tally.add(Count.CHANGES_ACKED, batch.size());
            bot.tally.time(Timing.EDIT_ACK, System.nanoTime() - sentNanos);
        } else {
            bot.tally.refused(status.name().toLowerCase(Locale.ROOT));
        }
    }

    /** Takes the first plot with room, from this one on. */
    private Position claimPlot(int from) {
        for (plot = from; ; plot += job.builders()) {
            nextCell = job.ledger().cellsUsed(job.site().center(plot));
            if (job.site().hasLand(plot, job.geometry())
                    && nextCell < job.site().cellsPerPlot()) {
                return Position.standingIn(job.site().center(plot));
            }
        }
    }
}
