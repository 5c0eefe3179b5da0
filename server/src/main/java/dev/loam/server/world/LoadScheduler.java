package dev.loam.server.world;

import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Decides what loads next. Chunks that an edit waits for go first. Then each player takes a batch in turn, the one
 * who has waited longest first, and all tickets together count as one more player.
 */
final class LoadScheduler {
    /** Enough to be worth waking a worker for, and few enough that the next in turn does not wait long. */
    static final int BATCH_CHUNKS = 64;

    /** With no player to keep waiting, fewer batches mean fewer threads to wake and fewer searches of the store. */
    private static final int BULK_BATCH_CHUNKS = 256;

    /** About a view. Whoever has lately had this much more than twice what the next in turn has, gets half a batch. */
    private static final int GREED_CHUNKS = 2048;

    private final WorldContext context;
    private final Loader loader;
    private final ClaimQueue urgent = new ClaimQueue();
    private final ClaimQueue background = new ClaimQueue();
    private final Set<Demand> turns = new LinkedHashSet<>();
    private final Set<Demand> overBudget = new LinkedHashSet<>();
    private final Object2IntMap<Demand> startedBy = new Object2IntOpenHashMap<>();

    /** As {@code startedBy}, but fading by an eighth in each tick. */
    private final Object2IntMap<Demand> startedLatelyBy = new Object2IntOpenHashMap<>();

    private int started;

    LoadScheduler(WorldContext context, Loader loader) {
        this.context = context;
        this.loader = loader;
    }

    void request(Demand demand) {
        turns.add(demand);
    }

    void cancel(Demand demand) {
        turns.remove(demand);
        overBudget.remove(demand);
    }

    void requestUrgently(Claim claim) {
        urgent.add(claim);
    }

    void requestInBackground(Claim claim) {
        background.add(claim);
        request(background);
    }

    /** Lets go of a claim, loaded or not. */
    void release(Claim claim) {
        urgent.remove(claim);
        background.remove(claim);
        claim.release();
    }

    void renewBudgets() {
        started = 0;
        startedBy.clear();
        if (!startedLatelyBy.isEmpty()) {
            startedLatelyBy.replaceAll((demand, count) -> count * 7 / 8);
            startedLatelyBy.values().removeIf((int count) -> count == 0);
        }
        turns.addAll(overBudget);
        overBudget.clear();
    }

    void startLoads(boolean onlyUrgent, boolean anyPlayers) {
        startLoads(onlyUrgent, anyPlayers ? BATCH_CHUNKS : BULK_BATCH_CHUNKS, Integer.MAX_VALUE);
    }

    /** Starts none while {@code maxBatches} are under way. */
    void startLoads(boolean onlyUrgent, int batchChunks, int maxBatches) {
        int budget = context.config().loading().loadsPerTick();
        while (started < budget && loader.hasRoom() && loader.batchesInFlight() < maxBatches) {
            int max = Math.min(batchChunks, budget - started);
            int taken = loader.start(urgent, max);
            if (taken == 0) {
                if (onlyUrgent || turns.isEmpty()) {
                    return;
                }
                taken = takeTurn(turns.iterator().next(), max);
            }
            started += taken;
        }
    }

    private int takeTurn(Demand demand, int max) {
        turns.remove(demand);
        int share = isGreedy(demand) ? (max + 1) / 2 : max;
        int allowed = Math.min(share, context.config().loading().loadsPerPlayerPerTick() - startedBy.getInt(demand));
        if (allowed <= 0) {
            overBudget.add(demand);
            return 0;
        }
        int taken = loader.start(demand, allowed);
        startedBy.mergeInt(demand, taken, Integer::sum);
        startedLatelyBy.mergeInt(demand, taken, Integer::sum);
        if (taken == allowed) {
            turns.add(demand);
        }
        return taken;
    }

    private boolean isGreedy(Demand demand) {
        return !turns.isEmpty()
                && startedLatelyBy.getInt(demand)
                        > 2 * startedLatelyBy.getInt(turns.iterator().next()) + GREED_CHUNKS;
    }
}
