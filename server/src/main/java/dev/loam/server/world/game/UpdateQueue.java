package dev.loam.server.world.game;

import dev.loam.server.api.Priority;
import dev.loam.server.storage.format.StateEntry;
import it.unimi.dsi.fastutil.chars.CharArrayList;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectRBTreeMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One chunk's pending updates, against a clock that runs only while the chunk is active. Those that are due together
 * share a bucket, and a bucket is one stored entry, so a tick rewrites only what it touched.
 *
 * <p>An order is a delay and a priority in one int. A bucket's key is a time and a priority, packed in the same way.
 */
final class UpdateQueue {
    static final int PRIORITIES = 3;
    static final int NONE = -1;

    /** About 155 days. */
    private static final int MAX_DELAY_TICKS = 1 << 28;

    private static final int PRIORITY_BITS = 2;
    private static final int PRIORITY_MASK = (1 << PRIORITY_BITS) - 1;
    private static final long HALTED = 1L << 60;
    private static final int UPDATE_BYTES = 32;
    private static final int BUCKET_BYTES = 128;

    /** The authority: a bucket may still list a block whose update has been cancelled or moved. */
    private final Int2LongOpenHashMap keyByBlock = new Int2LongOpenHashMap(2);

    private final Long2ObjectRBTreeMap<Bucket> buckets = new Long2ObjectRBTreeMap<>();
    private final List<Bucket> unwritten = new ArrayList<>();
    private @Nullable Bucket latest;
    private boolean clockUnwritten;
    private boolean running;

    /** The time while the clock stands, and the time less the world's tick while it runs. */
    private long clock;

    /** The blocks from {@code head} on, of which {@code pending} still belong here. */
    static final class Bucket {
        private final long key;
        private CharArrayList blocks = new CharArrayList(2);
        private int head;
        private int pending;
        private boolean changed;

        private Bucket(long key) {
            this.key = key;
        }
    }

    UpdateQueue() {
        keyByBlock.defaultReturnValue(NONE);
    }

    static int requireDelay(int ticks) {
        if (ticks < 1 || ticks > MAX_DELAY_TICKS) {
            throw new IllegalArgumentException("a delay is 1 to " + MAX_DELAY_TICKS + " ticks, not " + ticks);
        }
        return ticks;
    }

    @SuppressWarnings("EnumOrdinal") // Priorities are declared highest first.
    static int order(int delayTicks, Priority priority) {
        return delayTicks << PRIORITY_BITS | priority.ordinal();
    }

    static int delayOf(int order) {
        return order >> PRIORITY_BITS;
    }

    /** Takes in a stored entry of updates, or the clock. */
    void restore(StateEntry entry) {
        if (entry.getKind() == StateEntry.Kind.CLOCK) {
            clock = entry.getTime();
        }
        for (int i = 0; i < entry.getWordsCount(); i++) {
            put(entry.getWords(i), entry.getNumber());
        }
        unwritten.forEach(bucket -> bucket.changed = false);
        unwritten.clear();
    }

    boolean isEmpty() {
        return keyByBlock.isEmpty();
    }

    int size() {
        return keyByBlock.size();
    }

    long memoryBytes() {
        return (long) size() * UPDATE_BYTES + (buckets.size() + 2L) * BUCKET_BYTES;
    }

    void setRunning(boolean run, long tick) {
        if (run != running) {
            clock += run ? -tick : tick;
            running = run;
        }
    }

    /** Has the next write store the time, so that what remains of each delay is right after a load. */
    void checkpoint() {
        clockUnwritten = true;
    }

    void add(int block, int order, long tick) {
        put(block, (time(tick) << PRIORITY_BITS) + order);
    }

    /** Keeps the update until {@link #resumeHalted}. */
    void halt(int block, int priority) {
        put(block, HALTED << PRIORITY_BITS | priority);
    }

    /** Makes those halted updates due that can run. */
    void resumeHalted(long tick, IntPredicate canRun) {
        for (Bucket bucket :
                List.copyOf(buckets.tailMap(HALTED << PRIORITY_BITS).values())) {
            for (int i = bucket.head; i < bucket.blocks.size(); i++) {
                int block = bucket.blocks.getChar(i);
                if (keyByBlock.get(block) == bucket.key && canRun.test(block)) {
                    add(block, (int) bucket.key & PRIORITY_MASK, tick);
                }
            }
        }
    }

    void cancel(int block) {
        long key = keyByBlock.remove(block);
        if (key != NONE) {
            leave(buckets.get(key));
        }
    }

    /** Ticks until the soonest update, which is negative if it is late. Halted ones are never due. */
    long ticksUntilDue(long tick) {
        long due = isEmpty() ? HALTED : buckets.firstLongKey() >> PRIORITY_BITS;
        return due == HALTED ? LiveChunk.NEVER : due - time(tick);
    }

    int countDue(long tick) {
        int count = 0;
        for (Bucket bucket : due(tick)) {
            count += bucket.pending;
        }
        return count;
    }

    /** The oldest bucket of this priority that is due, or null. */
    @Nullable
    Bucket firstDue(int priority, long tick) {
        for (Bucket bucket : due(tick)) {
            if ((bucket.key & PRIORITY_MASK) == priority) {
                return bucket;
            }
        }
        return null;
    }

    /** Removes a bucket's next update and returns its block, or {@link #NONE}. */
    int take(Bucket bucket) {
        while (bucket.pending > 0) {
            int block = bucket.blocks.getChar(bucket.head++);
            if (keyByBlock.remove(block, bucket.key)) {
                leave(bucket);
                return block;
            }
        }
        return NONE;
    }

    /** Adds the entries that have changed since the last call. */
    void write(List<StateEntry> entries, long tick) {
        if (unwritten.isEmpty() && !clockUnwritten) {
            return;
        }
        for (Bucket bucket : unwritten) {
            bucket.changed = false;
            compact(bucket);
            StateEntry.Builder entry = StateEntry.newBuilder()
                    .setKind(StateEntry.Kind.UPDATES)
                    .setNumber(bucket.key)
                    .setRemoved(bucket.pending == 0);
            for (int i = bucket.head; i < bucket.blocks.size(); i++) {
                entry.addWords(bucket.blocks.getChar(i));
            }
            entries.add(entry.build());
        }
        entries.add(StateEntry.newBuilder()
                .setKind(StateEntry.Kind.CLOCK)
                .setTime(time(tick))
                .setRemoved(isEmpty())
                .build());
        unwritten.clear();
        clockUnwritten = false;
        keyByBlock.trim(4 * size());
    }

    private Collection<Bucket> due(long tick) {
        return buckets.headMap((time(tick) + 1) << PRIORITY_BITS).values();
    }

    private long time(long tick) {
        return running ? clock + tick : clock;
    }

    /** Of two updates for one block, the sooner stays. */
    private void put(int block, long key) {
        long old = keyByBlock.putIfAbsent(block, key);
        if (old != NONE) {
            if (old <= key) {
                return;
            }
            keyByBlock.put(block, key);
            leave(buckets.get(old));
        }
        Bucket bucket = latest;
        if (bucket == null || bucket.key != key || bucket.pending == 0) {
            bucket = buckets.computeIfAbsent(key, Bucket::new);
            latest = bucket;
        }
        bucket.blocks.add((char) block);
        bucket.pending++;
        changed(bucket);
    }

    private void leave(Bucket bucket) {
        changed(bucket);
        if (--bucket.pending == 0) {
            buckets.remove(bucket.key);
        }
    }

    private void changed(Bucket bucket) {
        if (!bucket.changed) {
            bucket.changed = true;
            unwritten.add(bucket);
        }
    }

    /** Drops the blocks that no longer belong, and the second mention of one that left and came back. */
    private void compact(Bucket bucket) {
        if (bucket.blocks.size() - bucket.head == bucket.pending) {
            return;
        }
        CharArrayList kept = new CharArrayList(bucket.pending);
        BitSet seen = new BitSet();
        for (int i = bucket.head; kept.size() < bucket.pending; i++) {
            char block = bucket.blocks.getChar(i);
            if (keyByBlock.get(block) == bucket.key && !seen.get(block)) {
                seen.set(block);
                kept.add(block);
            }
        }
        bucket.blocks = kept;
        bucket.head = 0;
    }
}
