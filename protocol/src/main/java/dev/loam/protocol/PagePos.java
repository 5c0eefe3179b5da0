package dev.loam.protocol;

import dev.loam.protocol.v1.Address;
import dev.loam.protocol.v1.ChunkSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The address of a page: a cube of 4³ chunks, or tiles of one level, so that any set of its slots is one {@code long}. */
public record PagePos(int face, long x, long y, long z, int level) {
    public static final int SHIFT = 2;
    public static final int SIZE = 1 << SHIFT;
    public static final int SLOTS = SIZE * SIZE * SIZE;
    public static final int OCTANTS = 8;

    private static final long FIRST_OCTANT = 0x33_0033;
    private static final int MASK = SIZE - 1;

    public PagePos(int face, long x, long y, long z) {
        this(face, x, y, z, 0);
    }

    /** Reads a page's address, and throws {@link ProtocolException} if it is outside the legal space. */
    public static PagePos from(Address address) {
        Addresses.check(address, SHIFT + ChunkPos.SHIFT);
        return new PagePos(address.getFace(), address.getX(), address.getY(), address.getZ(), address.getLevel());
    }

    /** The slot of a chunk, of whose coordinates only the lowest bits count. */
    public static int slot(int chunkX, int chunkY, int chunkZ) {
        return ((chunkY & MASK) * SIZE + (chunkZ & MASK)) * SIZE + (chunkX & MASK);
    }

    /** The eight slots that are the children of one tile. The octant is as in {@link ChunkPos#child}. */
    public static long octant(int octant) {
        return FIRST_OCTANT << slot(2 * (octant & 1), 2 * (octant >> 2), octant & 2);
    }

    /** The tile whose children are an {@link #octant} of this page. */
    public ChunkPos parent(int octant) {
        return chunk(Long.numberOfTrailingZeros(octant(octant))).atLevel(level + 1);
    }

    /** Visits each slot of a set, lowest first. */
    public static void forEachSlot(long slots, IntConsumer action) {
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            action.accept(Long.numberOfTrailingZeros(rest));
        }
    }

    public ChunkPos chunk(int slot) {
        return new ChunkPos(
                face,
                (x << SHIFT) + (slot & MASK),
                (y << SHIFT) + (slot >> (2 * SHIFT)),
                (z << SHIFT) + ((slot >> SHIFT) & MASK),
                level);
    }

    public ChunkSet chunkSet(long slots) {
        return ChunkSet.newBuilder()
                .setPage(Addresses.of(face, x, y, z, level))
                .setSlots(slots)
                .build();
    }

    public PagePos plus(long dx, long dy, long dz) {
        return new PagePos(face, x + dx, y + dy, z + dz, level);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PagePos that
                && x == that.x
                && y == that.y
                && z == that.z
                && face == that.face
                && level == that.level;
    }

    @Override
    public int hashCode() {
        return Addresses.hash(face + 8 * level, x, y, z);
    }
}
