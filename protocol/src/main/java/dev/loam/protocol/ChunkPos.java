package dev.loam.protocol;

import dev.loam.protocol.v1.Address;
import org.jspecify.annotations.Nullable;

/** The address of a chunk: a cube of 32³ voxels. */
public record ChunkPos(int face, long x, long y, long z) {
    public static final int SHIFT = 5;
    public static final int SIZE = 1 << SHIFT;
    public static final int AREA = SIZE * SIZE;
    public static final int VOLUME = AREA * SIZE;

    /** A chunk of a flat world. */
    public ChunkPos(long x, long y, long z) {
        this(0, x, y, z);
    }

    /** Reads a chunk's address, and throws {@link ProtocolException} if it is outside the legal space. */
    public static ChunkPos from(Address address) {
        Addresses.check(address, SHIFT);
        return new ChunkPos(address.getFace(), address.getX(), address.getY(), address.getZ());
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
        return Addresses.of(face, x, y, z);
    }

    /** The block with the lowest coordinates. */
    public BlockPos origin() {
        return new BlockPos(face, x << SHIFT, y << SHIFT, z << SHIFT);
    }

    /** The block at an index among this chunk's voxels. */
    public BlockPos block(int voxelIndex) {
        return origin().plus(voxelIndex % SIZE, voxelIndex / AREA, voxelIndex / SIZE % SIZE);
    }

    public ColumnPos column() {
        return new ColumnPos(face, x, z);
    }

    public PagePos page() {
        return new PagePos(face, x >> PagePos.SHIFT, y >> PagePos.SHIFT, z >> PagePos.SHIFT);
    }

    /** This chunk's slot in its page. */
    public int slot() {
        return PagePos.slot((int) x, (int) y, (int) z);
    }

    public ChunkPos plus(long dx, long dy, long dz) {
        return new ChunkPos(face, x + dx, y + dy, z + dz);
    }

    /** In chunks; {@link Long#MAX_VALUE} if too far to square, or on another face. */
    public long distanceSquared(ChunkPos other) {
        return face == other.face ? Addresses.lengthSquared(x - other.x, y - other.y, z - other.z) : Long.MAX_VALUE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ChunkPos that && x == that.x && y == that.y && z == that.z && face == that.face;
    }

    @Override
    public int hashCode() {
        return Addresses.hash(face, x, y, z);
    }

    @Override
    public String toString() {
        return "chunk " + x + "," + y + "," + z;
    }
}
