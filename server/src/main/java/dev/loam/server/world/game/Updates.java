package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Protocol;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.GameWorld;
import dev.loam.server.config.WorldConfig;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Runs the block updates that are due in active chunks. A chunk is visited only in a tick in which it has some. */
final class Updates {
    /** A waiting chunk stores its clock this often, so a crash adds at most a minute to a delay. */
    private static final int CHECKPOINT_TICKS = 60 * Protocol.TICKS_PER_SECOND;

    private final Game game;
    private final Host host;

    /** A chunk may also be listed under ticks for which it is no longer planned. */
    private final Long2ObjectMap<List<LiveChunk>> visits = new Long2ObjectOpenHashMap<>();

    private long nextRunTick = 1;
    private boolean ranShort;

    private record Ranked(LiveChunk chunk, long rank) {}

    Updates(Game game) {
        this.game = game;
        host = game.host;
    }

    void schedule(LiveChunk chunk, int index, int order) {
        chunk.updates(game.tick).add(index, order, game.tick);
        game.chunks.touch(chunk);
        if (chunk.active) {
            visitIn(chunk, UpdateQueue.delayOf(order));
        }
    }

    void cancel(LiveChunk chunk, int index) {
        game.inboxes.cancel(chunk.pos, index);
        if (chunk.updates != null) {
            chunk.updates.cancel(index);
            game.chunks.touch(chunk);
        }
    }

    /** Starts or stops the chunk's clock, to match whether it is active. */
    void follow(LiveChunk chunk) {
        if (chunk.updates != null) {
            chunk.updates.setRunning(chunk.active, game.tick);
        }
        if (chunk.active) {
            resumeHalted(chunk);
        } else {
            chunk.visitTick = LiveChunk.NEVER;
            checkpoint(chunk);
        }
    }

    void resumeHalted(LiveChunk chunk) {
        if (chunk.updates != null) {
            chunk.updates.resumeHalted(
                    game.tick, index -> game.rules.behaviour(game.chunks.block(chunk, index)) != null);
            game.chunks.touch(chunk);
        }
        plan(chunk);
    }

    void run() {
        List<LiveChunk> due = takeVisits();
        if (due.isEmpty()) {
            return;
        }
        Budget budget = new Budget(game, host.config().updates().perTick());
        // What updates cost is known only afterwards, so a tick that ran short has the next one ranked too.
        if (ranShort || leastCost(due) > budget.left()) {
            due = ranked(due);
        }
        for (int i = 0; i < due.size() && budget.left() > 0; i++) {
            budget.spend(game.borders.deliver(due.get(i)));
        }
        for (int priority = 0; priority < UpdateQueue.PRIORITIES; priority++) {
            for (int i = 0; i < due.size() && budget.left() > 0; i++) {
                run(due.get(i), priority, budget);
            }
        }
        ranShort = budget.left() <= 0;
        for (LiveChunk chunk : due) {
            if (ticksUntilCheckpoint(chunk) == CHECKPOINT_TICKS) {
                checkpoint(chunk);
            }
            plan(chunk);
        }
    }

    private List<LiveChunk> takeVisits() {
        nextRunTick = game.tick + 1;
        List<LiveChunk> listed = visits.remove(game.tick);
        if (listed == null) {
            return List.of();
        }
        List<LiveChunk> due = new ArrayList<>();
        for (LiveChunk chunk : listed) {
            if (chunk.visitTick == game.tick) {
                chunk.visitTick = LiveChunk.NEVER;
                due.add(chunk);
            }
        }
        return due;
    }

    private long leastCost(List<LiveChunk> due) {
        return due.stream()
                .mapToLong(
                        chunk -> Budget.DECODE_COST + chunk.updates(game.tick).countDue(game.tick))
                .sum();
    }

    private List<LiveChunk> ranked(List<LiveChunk> due) {
        boolean byDistance = host.config().updates().order() == WorldConfig.Updates.Order.NEAREST;
        Map<PagePos, List<ChunkPos>> centers = byDistance ? game.activation.centers() : Map.of();
        return due.stream()
                .map(chunk -> new Ranked(chunk, byDistance ? game.activation.distanceSquared(chunk.pos, centers) : 0))
                .sorted(Comparator.comparingLong(Ranked::rank).thenComparingLong(ranked -> ticksUntilDue(ranked.chunk)))
                .map(Ranked::chunk)
                .toList();
    }

    private void run(LiveChunk chunk, int priority, Budget budget) {
        UpdateQueue queue = chunk.updates(game.tick);
        int count = 0;
        UpdateQueue.Bucket bucket = queue.firstDue(priority, game.tick);
        while (bucket != null && budget.left() > 0) {
            int index = queue.take(bucket);
            if (index == UpdateQueue.NONE) {
                bucket = queue.firstDue(priority, game.tick);
            } else {
                game.chunks.touch(chunk);
                fire(chunk, index, priority);
                count++;
                budget.spend(1);
            }
        }
        if (count > 0) {
            host.count(Host.Event.UPDATE_RUN, count);
        }
    }

    private void fire(LiveChunk chunk, int index, int priority) {
        Behaviour behaviour = game.rules.behaviour(game.chunks.block(chunk, index));
        if (behaviour == null || behaviour.update == null) {
            // Its module may be missing from this run, so the update waits for a run in which the block does something.
            if (behaviour == null) {
                chunk.updates(game.tick).halt(index, priority);
            }
            return;
        }
        BiConsumer<GameWorld, BlockPos> update = behaviour.update;
        BlockPos at = chunk.pos.block(index);
        game.blocks.updating = true;
        Throwable thrown = game.stage.attempt(behaviour.module, () -> update.accept(game.world, at));
        List<Blocks.Crossing> crossings = thrown == null ? game.blocks.wake() : List.of();
        game.blocks.updating = false;

        if (thrown instanceof NotLoadedException missing) {
            game.callbacks.undo();
            game.borders.blocked(chunk, index, priority, behaviour.policy, missing.chunk);
        } else if (thrown != null) {
            game.callbacks.finish(thrown);
        } else if (crossings.isEmpty() || game.borders.cross(chunk, behaviour.policy, crossings)) {
            if (behaviour.policy == BorderPolicy.LOAD) {
                game.blocks.forEachOrdered(target -> game.activation.renew(target, chunk));
            }
            game.callbacks.keep();
        } else {
            ChunkPos target = crossings.get(0).chunk();
            game.callbacks.undo();
            game.borders.blocked(chunk, index, priority, behaviour.policy, target);
        }
    }

    private void plan(LiveChunk chunk) {
        long ticks = game.inboxes.hasNews(chunk.pos) ? 0 : ticksUntilDue(chunk);
        if (chunk.active && ticks != LiveChunk.NEVER) {
            visitIn(chunk, ticks);
        }
    }

    private void visitIn(LiveChunk chunk, long ticks) {
        if (game.tick + ticks < chunk.visitTick) {
            long tick = Math.max(nextRunTick, game.tick + Math.min(ticks, ticksUntilCheckpoint(chunk)));
            if (tick < chunk.visitTick) {
                chunk.visitTick = tick;
                visits.computeIfAbsent(tick, key -> new ArrayList<>()).add(chunk);
            }
        }
    }

    private long ticksUntilDue(LiveChunk chunk) {
        return chunk.updates == null ? LiveChunk.NEVER : chunk.updates.ticksUntilDue(game.tick);
    }

    /** Chunks take their turns by address, so that those that woke together do not all write in one tick. */
    private int ticksUntilCheckpoint(LiveChunk chunk) {
        return CHECKPOINT_TICKS - Math.floorMod(game.tick + chunk.pos.hashCode(), CHECKPOINT_TICKS);
    }

    private void checkpoint(LiveChunk chunk) {
        if (ticksUntilDue(chunk) != LiveChunk.NEVER) {
            chunk.updates(game.tick).checkpoint();
            game.chunks.touch(chunk);
        }
    }
}
