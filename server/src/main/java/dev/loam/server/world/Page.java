package dev.loam.server.world;

import dev.loam.protocol.PagePos;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The slots of 4³ chunks: how many hold each, what state it is in, and what is published of it. The world's thread
 * owns it; the public methods are for any thread.
 */
public final class Page {
    private final PagePos pos;
    private final int[] holders = new int[PagePos.SLOTS];
    private final long[] slotsByState = new long[ChunkState.values().length];
    private final AtomicReferenceArray<@Nullable PublishedChunk> chunks = new AtomicReferenceArray<>(PagePos.SLOTS);
    private volatile long published;
    private volatile long encoded;
    private volatile int version;

    /** The slots that the store is known to have a record of. */
    long stored;

    long cachedAtNanos;

    Page(PagePos pos) {
        this.pos = pos;
        slotsByState[index(ChunkState.ABSENT)] = -1L;
    }

    public PagePos pos() {
        return pos;
    }

    /** The slots that have a chunk to read. */
    public long published() {
        return published;
    }

    /** The slots whose chunks are {@link PublishedChunk.Encoded}. */
    public long encoded() {
        return encoded;
    }

    /** It is another number whenever a chunk has been published or withdrawn. */
    public int version() {
        return version;
    }

    /** Null if the chunk is not in memory. */
    public @Nullable PublishedChunk chunk(int slot) {
        return chunks.getAcquire(slot);
    }

    long slots(ChunkState state) {
        return slotsByState[index(state)];
    }

    ChunkState state(int slot) {
        return Arrays.stream(ChunkState.values())
                .filter(state -> (slots(state) & 1L << slot) != 0)
                .findFirst()
                .orElseThrow();
    }

    /** Moves slots, all of which must be in one state, to the next. */
    void transition(long slots, ChunkState from, ChunkState to) {
        if ((slots & ~slots(from)) != 0 || !from.canBecome(to)) {
            throw new IllegalStateException("chunks of " + pos + " cannot go from " + from + " to " + to);
        }
        slotsByState[index(from)] &= ~slots;
        slotsByState[index(to)] |= slots;
    }

    int holders(int slot) {
        return holders[slot];
    }

    void addHolder(long slots) {
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            holders[Long.numberOfTrailingZeros(rest)]++;
        }
    }

    /** Returns the slots that this leaves with no holder. */
    long removeHolder(long slots) {
        long freed = 0;
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            if (--holders[Long.numberOfTrailingZeros(rest)] == 0) {
                freed |= Long.lowestOneBit(rest);
            }
        }
        return freed;
    }

    /** Publishes a chunk, or with null withdraws it. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
    void publish(int slot, @Nullable PublishedChunk chunk) {
        chunks.setRelease(slot, chunk);
        encoded = chunk instanceof PublishedChunk.Encoded ? encoded | 1L << slot : encoded & ~(1L << slot);
        published = chunk == null ? published & ~(1L << slot) : published | 1L << slot;
        version++;
    }

    public long memoryBytes(long slots) {
        long bytes = 0;
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            PublishedChunk chunk = chunk(Long.numberOfTrailingZeros(rest));
            bytes += chunk == null ? 0 : chunk.memoryBytes();
        }
        return bytes;
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box the masks.
    private static int index(ChunkState state) {
        return state.ordinal();
    }
}
