package dev.loam.protocol;

import dev.loam.protocol.v1.Address;
import org.jspecify.annotations.Nullable;

/**
 * The address of a chunk: a cube of 32³ voxels.
 *
 * @param level above 0 for a tile of far terrain, which is a chunk whose voxels are {@code 1 << level} blocks wide
 */
public record ChunkPos(int face, long x, long y, long z, int level) {
    public static final int SHIFT = 5;
    public static final int SIZE = 1 << SHIFT;
    public static final int AREA = SIZE * SIZE;
    public static final int VOLUME = AREA * SIZE;

    public ChunkPos(int face, long x, long y, long z) {
        this(face, x, y, z, 0);
    }

    /** A chunk of a flat world. */
    public ChunkPos(long x, long y, long z) {
        this(0, x, y, z);
    }

    /** Reads a chunk's address, and throws {@link ProtocolException} if it is outside the legal space. */
    public static ChunkPos from(Address address) {
        return checked(address.getFace(), address.getX(), address.getY(), address.getZ(), address.getLevel());
    }

    /** As {@link #from}, for an address that was read without a message being made of it. */
    public static ChunkPos checked(int face, long x, long y, long z, int level) {
        Addresses.check(face, x, y, z, level, SHIFT);
        return new ChunkPos(face, x, y, z, level);
    }

    /** The index of the voxel at an offset within a chunk. */
    public static int voxelIndex(int x, int y, int z) {
        return (y * SIZE + z) * SIZE + x;
    }

    /** The fewest whole chunks that span a distance. */
    public static int chunksSpanning(int blocks) {
        return -Math.floorDiv(-blocks, SIZE);
    }

    public Address toWire() {
        return Addresses.of(face, x, y, z, level);
    }

    /** The block with the lowest coordinates. */
    public BlockPos origin() {
        return new BlockPos(face, x << (SHIFT + level), y << (SHIFT + level), z << (SHIFT + level));
    }

    /** The tile of a level, no lower than this one's, that this lies in. */
    public ChunkPos atLevel(int coarser) {
        int shift = coarser - level;
        return new ChunkPos(face, x >> shift, y >> shift, z >> shift, coarser);
    }

    /** One of a tile's eight parts, a level down. The octant's bits are x, z and y, from the lowest. */
    public ChunkPos child(int octant) {
        return new ChunkPos(face, 2 * x + (octant & 1), 2 * y + (octant >> 2), 2 * z + (octant >> 1 & 1), level - 1);
    }

    /** The block at an index among this chunk's voxels. */
    public BlockPos block(int voxelIndex) {
        return origin().plus(voxelIndex % SIZE, voxelIndex / AREA, voxelIndex / SIZE % SIZE);
    }

    public ColumnPos column() {
        return new ColumnPos(face, x, z);
    }

    public PagePos page() {
        return new PagePos(face, x >> PagePos.SHIFT, y >> PagePos.SHIFT, z >> PagePos.SHIFT, level);
    }

    /** This chunk's slot in its page. */
    public int slot() {
        return PagePos.slot((int) x, (int) y, (int) z);
    }

    public ChunkPos plus(long dx, long dy, long dz) {
        return new ChunkPos(face, x + dx, y + dy, z + dz, level);
    }

    /** In chunks; {@link Long#MAX_VALUE} if too far to square, or on another face. */
    public long distanceSquared(ChunkPos other) {
        return face == other.face ? Addresses.lengthSquared(x - other.x, y - other.y, z - other.z) : Long.MAX_VALUE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ChunkPos that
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

    @Override
    public String toString() {
        return (level == 0 ? "chunk " : "level " + level + " tile ") + x + "," + y + "," + z + Addresses.onFace(face);
    }
}
