package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Priority;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that a callback sets and the updates that it orders, with the updates that those changes wake. This is the
 * hot part of {@link Stage}'s job, so it keeps its log in plain arrays.
 */
final class Blocks {
    /** As many as the largest edit has. */
    private static final int MAX_CHANGES = 1 << 18;

    private static final int MAX_ORDERS = 1 << 20;

    /** Each takes 64 KB while it is open. */
    private static final int MAX_OPEN_CHUNKS = 1024;

    private static final int USUAL_LOG = 64;

    // A step is its kind, a block's index, and in the low half either two blocks or an order.
    private static final long SET = 0;
    private static final long REPLACE = 1;
    private static final long SCHEDULE = 2;
    private static final long CANCEL = 3;
    private static final int KIND_SHIFT = 48;

    private final Game game;
    private final Geometry geometry;
    private final LiveChunks live;
    private final Rulebook rules;
    private final boolean anyWakes;
    private final int blockKinds;
    private final List<Crossing> crossings = new ArrayList<>();
    private LiveChunk[] chunks = new LiveChunk[USUAL_LOG];
    private long[] steps = new long[USUAL_LOG];
    private int size;
    private int changes;

    /** Whether an update is running, for which every inactive chunk is beyond a border. */
    boolean updating;

    /**
     * An update for a chunk that cannot take it now. A delay of 0 asks to wake whatever block is there.
     *
     * @param after how many steps had been logged before it
     */
    record Crossing(ChunkPos chunk, int index, int order, int after) {}

    Blocks(Game game) {
        this.game = game;
        geometry = game.host.geometry();
        live = game.chunks;
        rules = game.rules;
        anyWakes = rules.anyBlockWakes();
        blockKinds = game.host.blockKinds();
    }

    int get(BlockPos at) {
        game.work++;
        LiveChunk chunk = live.find(at);
        if ((chunk == null || chunk.cropped) && !game.host.contains(at)) {
            return GameWorld.OUTSIDE;
        }
        if (chunk == null) {
            throw new NotLoadedException(at.chunk());
        }
        requireRoomToOpen(chunk);
        return live.block(chunk, at.voxelIndex());
    }

    void set(BlockPos at, int block) {
        if (block < 0 || block >= blockKinds) {
            throw new IllegalArgumentException("no block has the id " + block);
        }
        if (changes >= MAX_CHANGES) {
            throw new IllegalStateException("one callback may change " + MAX_CHANGES + " blocks");
        }
        LiveChunk chunk = live.require(at);
        requireRoomToOpen(chunk);
        if (live.block(chunk, at.voxelIndex()) != block) {
            set(chunk, at.voxelIndex(), block);
        }
    }

    void set(LiveChunk chunk, int index, int block) {
        char[] voxels = live.voxels(chunk);
        int old = voxels[index];
        Behaviour behaviour = rules.behaviour(old);
        boolean replaces = old != block && (behaviour == null || behaviour != rules.behaviour(block));
        if (replaces && chunk.data != null) {
            chunk.data.clear(index);
        }
        if (replaces && chunk.wiring != null) {
            game.networks.disconnectAll(chunk, index);
        }
        log(chunk, replaces ? REPLACE : SET, index, old << Character.SIZE | block);
        voxels[index] = (char) block;
        changes++;
    }

    void schedule(BlockPos at, int order) {
        requireRoomToOrder();
        LiveChunk chunk = live.find(at);
        if ((chunk != null && !chunk.cropped) || game.host.contains(at)) {
            if (chunk == null || (updating && !chunk.active)) {
                crossings.add(new Crossing(at.chunk(), at.voxelIndex(), order, size));
            } else if (hasBehaviour(chunk, at.voxelIndex())) {
                log(chunk, SCHEDULE, at.voxelIndex(), order);
            }
        }
    }

    void cancel(BlockPos at) {
        requireRoomToOrder();
        log(live.require(at), CANCEL, at.voxelIndex(), 0);
    }

    boolean isEmpty() {
        return size == 0 && crossings.isEmpty();
    }

    /** Adds the updates that the changes wake, and returns all that cross a border. {@link #keep} defers them. */
    List<Crossing> wake() {
        if (!crossings.isEmpty()) {
            dropEndedCrossings();
        }
        for (int i = 0, logged = anyWakes ? size : 0; i < logged; i++) {
            long step = steps[i];
            if (step >> KIND_SHIFT <= REPLACE && oldBlock(step) != (char) step) {
                wakeAround(chunks[i], index(step));
            }
        }
        return crossings;
    }

    /** Visits the chunk of each update that has been ordered on this side of a border. */
    void forEachOrdered(Consumer<LiveChunk> action) {
        for (int i = 0; i < size; i++) {
            if (steps[i] >> KIND_SHIFT == SCHEDULE) {
                action.accept(chunks[i]);
            }
        }
    }

    void keep() {
        for (int i = 0; i < size; i++) {
            LiveChunk chunk = chunks[i];
            long step = steps[i];
            long kind = step >> KIND_SHIFT;
            int index = index(step);
            if (kind == SCHEDULE) {
                game.updates.schedule(chunk, index, (int) step);
            } else if (kind == CANCEL) {
                game.updates.cancel(chunk, index);
            } else {
                chunk.changes.add(Changes.pack(index, (char) step));
                chunk.marked = true;
                if (kind == REPLACE) {
                    replaced(chunk, index, rules.behaviour(oldBlock(step)), rules.behaviour((char) step));
                }
            }
        }
        // Last, because a cancellation or a replacement above is meant for what was deferred earlier.
        game.inboxes.defer(crossings);
        game.unflushedSteps += size;
        clear();
    }

    void undo() {
        for (int i = size - 1; i >= 0; i--) {
            if (steps[i] >> KIND_SHIFT <= REPLACE) {
                live.voxels(chunks[i])[index(steps[i])] = oldBlock(steps[i]);
            }
        }
        clear();
    }

    /** As with any other update, one is gone if its block has since been replaced, or it has been cancelled. */
    private void dropEndedCrossings() {
        Map<BlockPos, Integer> endedAt = new HashMap<>();
        for (int i = 0; i < size; i++) {
            long kind = steps[i] >> KIND_SHIFT;
            if ((kind == REPLACE || kind == CANCEL) && !chunks[i].active) {
                endedAt.put(chunks[i].pos.block(index(steps[i])), i);
            }
        }
        crossings.removeIf(
                crossing -> endedAt.getOrDefault(crossing.chunk.block(crossing.index), -1) >= crossing.after);
    }

    private boolean hasBehaviour(LiveChunk chunk, int index) {
        requireRoomToOpen(chunk);
        return rules.behaviour(live.block(chunk, index)) != null;
    }

    private void replaced(LiveChunk chunk, int index, @Nullable Behaviour old, @Nullable Behaviour next) {
        game.updates.cancel(chunk, index);
        if (old != null && old.removed != null) {
            game.callbacks.follow(old.module, old.removed, chunk.pos.block(index));
        }
        if (next != null && next.placed != null) {
            game.callbacks.follow(next.module, next.placed, chunk.pos.block(index));
        }
    }

    private void wakeAround(LiveChunk chunk, int index) {
        wake(chunk, index);
        for (Face face : Face.ALL) {
            int next = face.next(index);
            if (!face.leaves(index)) {
                wake(chunk, next);
                continue;
            }
            ChunkPos pos = face.of(chunk.pos, geometry);
            next = face.fold(chunk.pos, geometry).applyToVoxel(next);
            LiveChunk beside = live.find(pos);
            if (beside != null) {
                wake(beside, next);
            } else if (game.host.contains(pos.block(next))) {
                crossings.add(new Crossing(pos, next, UpdateQueue.order(0, Priority.NORMAL), size));
            }
        }
    }

    private void wake(LiveChunk chunk, int index) {
        Behaviour behaviour = rules.behaviour(live.block(chunk, index));
        if (behaviour == null || behaviour.wakeTicks == 0) {
            return;
        }
        if (chunk.cropped && !game.host.contains(chunk.pos.block(index))) {
            return;
        }
        int order = UpdateQueue.order(behaviour.wakeTicks, Priority.NORMAL);
        if (updating && !chunk.active) {
            crossings.add(new Crossing(chunk.pos, index, order, size));
        } else {
            log(chunk, SCHEDULE, index, order);
        }
    }

    private void log(LiveChunk chunk, long kind, int index, int value) {
        if (size == steps.length) {
            steps = Arrays.copyOf(steps, 2 * size);
            chunks = Arrays.copyOf(chunks, 2 * size);
        }
        chunks[size] = chunk;
        steps[size++] = kind << KIND_SHIFT | (long) index << Integer.SIZE | Integer.toUnsignedLong(value);
    }

    private void clear() {
        game.work += size;
        if (steps.length > USUAL_LOG) {
            steps = new long[USUAL_LOG];
            chunks = new LiveChunk[USUAL_LOG];
        }
        size = 0;
        changes = 0;
        crossings.clear();
    }

    private void requireRoomToOpen(LiveChunk chunk) {
        if (chunk.voxels == null && live.borrowed() >= MAX_OPEN_CHUNKS) {
            throw new IllegalStateException("one callback has used the blocks of too many chunks");
        }
    }

    private void requireRoomToOrder() {
        if (size + crossings.size() >= MAX_ORDERS) {
            throw new IllegalStateException("one callback may schedule " + MAX_ORDERS + " updates");
        }
    }

    private static int index(long step) {
        return (char) (step >> Integer.SIZE);
    }

    private static char oldBlock(long step) {
        return (char) (step >> Character.SIZE);
    }
}
