package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.BorderPolicy;
import dev.loam.server.api.Priority;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import it.unimi.dsi.fastutil.ints.Int2IntLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntMaps;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What becomes of updates that reach into inactive chunks. Deferred ones wait in inboxes, which are all in memory and
 * have a record each, so that neither deferring nor delivering has to load or store the chunk itself.
 */
final class Borders {
    private static final int INBOX_BYTES = 256;
    private static final int UPDATE_BYTES = 24;

    private final Game game;
    private final Host host;

    /** Orders, by block. */
    private final Map<ChunkPos, Int2IntMap> inboxes = new HashMap<>();

    private final Set<ChunkPos> unwritten = new LinkedHashSet<>();

    /** The active chunks with halted updates, by the chunk that they wait for. */
    private final Map<ChunkPos, Set<LiveChunk>> waiters = new HashMap<>();

    private int deferred;

    Borders(Game game) {
        this.game = game;
        host = game.host;
    }

    void restore(StoredEntry stored) {
        Int2IntMap inbox = inbox(ChunkPos.from(stored.getChunk()));
        for (int i = 0; i < stored.getEntry().getWordsCount(); i += 2) {
            inbox.put(stored.getEntry().getWords(i), stored.getEntry().getWords(i + 1));
        }
        deferred += inbox.size();
    }

    boolean hasInbox(ChunkPos chunk) {
        return !inboxes.isEmpty() && inboxes.containsKey(chunk);
    }

    /** Whether anything waits for this chunk to become active. */
    boolean awaits(ChunkPos chunk) {
        return hasInbox(chunk) || (!waiters.isEmpty() && waiters.containsKey(chunk));
    }

    /** Leaves in the list what the policy would have deferred. Returns false, and does nothing, if the update must halt. */
    boolean cross(LiveChunk source, BorderPolicy policy, List<Blocks.Crossing> crossings) {
        if (policy == BorderPolicy.DROP) {
            host.count(Host.Event.UPDATE_DROPPED, crossings.size());
            crossings.clear();
            return true;
        }
        if (policy == BorderPolicy.HALT
                || deferred + crossings.size() > host.config().updates().maxDeferred()) {
            return false;
        }
        if (policy == BorderPolicy.LOAD) {
            crossings.forEach(crossing -> game.activation.lease(crossing.chunk(), source));
        }
        return true;
    }

    /** Past the limit they are dropped, since an edit, unlike an update, cannot be tried again. */
    void defer(List<Blocks.Crossing> crossings) {
        for (Blocks.Crossing crossing : crossings) {
            if (deferred >= host.config().updates().maxDeferred()) {
                host.count(Host.Event.UPDATE_DROPPED, 1);
                continue;
            }
            Int2IntMap inbox = inbox(crossing.chunk());
            int old = inbox.getOrDefault(crossing.index(), UpdateQueue.NONE);
            if (old == UpdateQueue.NONE || rank(crossing.order()) < rank(old)) {
                inbox.put(crossing.index(), crossing.order());
                deferred += old == UpdateQueue.NONE ? 1 : 0;
                unwritten.add(crossing.chunk());
                host.count(Host.Event.UPDATE_DEFERRED, 1);
            }
        }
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

    void cancel(ChunkPos chunk, int index) {
        Int2IntMap inbox = inboxes.isEmpty() ? null : inboxes.get(chunk);
        if (inbox != null && inbox.containsKey(index)) {
            inbox.remove(index);
            if (inbox.isEmpty()) {
                inboxes.remove(chunk);
            }
            deferred--;
            unwritten.add(chunk);
        }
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
        Int2IntMap inbox = inboxes.remove(chunk.pos);
        if (inbox == null) {
            return 0;
        }
        deferred -= inbox.size();
        unwritten.add(chunk.pos);
        for (Int2IntMap.Entry update : inbox.int2IntEntrySet()) {
            deliver(chunk, update.getIntKey(), update.getIntValue());
        }
        game.callbacks.keep();
        return inbox.size();
    }

    void flush() {
        for (ChunkPos chunk : unwritten) {
            Int2IntMap inbox = inboxes.getOrDefault(chunk, Int2IntMaps.EMPTY_MAP);
            StateEntry.Builder entry =
                    StateEntry.newBuilder().setKind(StateEntry.Kind.INBOX).setRemoved(inbox.isEmpty());
            inbox.int2IntEntrySet()
                    .forEach(update -> entry.addWords(update.getIntKey()).addWords(update.getIntValue()));
            host.write(StoredEntry.newBuilder()
                    .setChunk(chunk.toWire())
                    .setEntry(entry)
                    .build());
        }
        unwritten.clear();
    }

    long memoryBytes() {
        return (long) (inboxes.size() + waiters.size()) * INBOX_BYTES + (long) deferred * UPDATE_BYTES;
    }

    private void deliver(LiveChunk chunk, int index, int order) {
        Behaviour behaviour = game.rules.behaviour(game.chunks.block(chunk, index));
        if (UpdateQueue.delayOf(order) > 0) {
            game.updates.schedule(chunk, index, order);
        } else if (behaviour != null && behaviour.wakeTicks > 0) {
            game.updates.schedule(chunk, index, UpdateQueue.order(behaviour.wakeTicks, Priority.NORMAL));
        } else {
            return;
        }
        if (behaviour != null && behaviour.delivered != null) {
            game.callbacks.follow(behaviour.module, behaviour.delivered, chunk.pos.block(index));
        }
    }

    private Int2IntMap inbox(ChunkPos chunk) {
        return inboxes.computeIfAbsent(chunk, key -> new Int2IntLinkedOpenHashMap(2));
    }

    /** The sooner order wins. A bare wake comes last, because the block that it finds may ignore it. */
    private static int rank(int order) {
        return UpdateQueue.delayOf(order) == 0 ? Integer.MAX_VALUE : order;
    }
}
