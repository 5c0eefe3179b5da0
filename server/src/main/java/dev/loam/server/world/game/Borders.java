package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.Priority;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What becomes of updates that reach into inactive chunks, as their policy has it. */
final class Borders {
    private static final int WAITER_BYTES = 256;

    private final Game game;
    private final Host host;

    /** The active chunks with halted updates, by the chunk that they wait for. */
    private final Map<ChunkPos, Set<LiveChunk>> waiters = new HashMap<>();

    Borders(Game game) {
        this.game = game;
        host = game.host;
    }

    boolean hasWaiters() {
        return !waiters.isEmpty();
    }

    /** Whether anything waits for this chunk to become active. */
    boolean awaits(ChunkPos chunk) {
        return game.inboxes.hasNews(chunk) || (hasWaiters() && waiters.containsKey(chunk));
    }

    /** Leaves in the list what the policy would have deferred. Returns false, and does nothing, if the update must halt. */
    boolean cross(LiveChunk source, BorderPolicy policy, List<Blocks.Crossing> crossings) {
        if (policy == BorderPolicy.DROP) {
            host.count(Host.Event.UPDATE_DROPPED, crossings.size());
            crossings.clear();
            return true;
        }
        if (policy == BorderPolicy.HALT || !game.inboxes.hasRoomFor(crossings, false)) {
            return false;
        }
        if (policy == BorderPolicy.LOAD) {
            crossings.forEach(crossing -> game.activation.lease(crossing.chunk(), source));
        }
        return true;
    }

    /** An update has been undone for want of the target. */
    void blocked(LiveChunk source, int index, int priority, BorderPolicy policy, ChunkPos target) {
        if (policy == BorderPolicy.DROP) {
            host.count(Host.Event.UPDATE_DROPPED, 1);
            return;
        }
        if (policy == BorderPolicy.LOAD) {
            game.activation.lease(target, source);
        }
        host.count(Host.Event.UPDATE_HALTED, 1);
        source.updates(game.tick).halt(index, priority);
        if (source.awaited == null) {
            source.awaited = new HashSet<>();
        }
        source.awaited.add(target);
        waiters.computeIfAbsent(target, key -> new LinkedHashSet<>()).add(source);
    }

    /** Resumes what has halted for want of this chunk. */
    void arrived(ChunkPos chunk) {
        for (LiveChunk source : List.copyOf(waiters.getOrDefault(chunk, Set.of()))) {
            stopWaiting(source);
            game.updates.resumeHalted(source);
        }
    }

    void stopWaiting(LiveChunk source) {
        if (source.awaited != null) {
            for (ChunkPos target : source.awaited) {
                waiters.computeIfPresent(target, (key, sources) -> {
                    sources.remove(source);
                    return sources.isEmpty() ? null : sources;
                });
            }
            source.awaited = null;
        }
    }

    /** Moves the chunk's inbox into its queue, and returns how many updates that was. */
    int deliver(LiveChunk chunk) {
        int offered = game.inboxes.offer(chunk.pos, (index, order) -> deliver(chunk, index, order));
        if (offered > 0) {
            game.callbacks.keep();
        }
        return offered;
    }

    long memoryBytes() {
        return (long) waiters.size() * WAITER_BYTES;
    }

    /** Returns false if the block's module is missing from this run, so that the update must wait for it. */
    private boolean deliver(LiveChunk chunk, int index, int order) {
        int block = game.chunks.block(chunk, index);
        Behaviour behaviour = game.rules.behaviour(block);
        if (behaviour == null) {
            return !host.everHadBehaviour(block);
        }
        boolean isWake = UpdateQueue.delayOf(order) == 0;
        if (!isWake || behaviour.wakeTicks > 0) {
            game.updates.schedule(
                    chunk, index, isWake ? UpdateQueue.order(behaviour.wakeTicks, Priority.NORMAL) : order);
            if (behaviour.delivered != null) {
                game.callbacks.follow(behaviour.module, behaviour.delivered, chunk.pos.block(index));
            }
        }
        return true;
    }
}
