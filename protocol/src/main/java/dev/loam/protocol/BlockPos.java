package dev.loam.protocol;

import dev.loam.protocol.v1.Address;

/** The address of one block. Y is up. */
public record BlockPos(int face, long x, long y, long z) {
    /** The farthest legal coordinate, either way. The difference of two legal coordinates cannot overflow. */
    public static final long LIMIT = 1L << 60;

    /** A block of a flat world. */
    public BlockPos(long x, long y, long z) {
        this(0, x, y, z);
    }

    /** Reads a block's address, and throws {@link ProtocolException} if it is outside the legal space. */
    public static BlockPos from(Address address) {
        Addresses.check(address, 0);
        return new BlockPos(address.getFace(), address.getX(), address.getY(), address.getZ());
    }

    public Address toWire() {
        return Addresses.of(face, x, y, z);
    }

    public ChunkPos chunk() {
        return new ChunkPos(face, x >> ChunkPos.SHIFT, y >> ChunkPos.SHIFT, z >> ChunkPos.SHIFT);
    }

    /** This block's index among its chunk's voxels. */
    public int voxelIndex() {
        int mask = ChunkPos.SIZE - 1;
        return ChunkPos.voxelIndex((int) x & mask, (int) y & mask, (int) z & mask);
    }

    public BlockPos plus(long dx, long dy, long dz) {
        return new BlockPos(face, x + dx, y + dy, z + dz);
    }

    /** In blocks; {@link Long#MAX_VALUE} if too far to square, or on another face. */
    public long distanceSquared(BlockPos other) {
        return face == other.face ? Addresses.lengthSquared(x - other.x, y - other.y, z - other.z) : Long.MAX_VALUE;
    }

    @Override
    public String toString() {
        return "block " + x + "," + y + "," + z + Addresses.onFace(face);
    }
}
