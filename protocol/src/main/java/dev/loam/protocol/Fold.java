package dev.loam.protocol;

/**
 * The way from one face's coordinates to another's, when the two are laid flat: quarter turns about the origin, each
 * from +x toward +z, and then a shift in blocks. It never changes y.
 *
 * @param face the face that it leads to
 */
public record Fold(int face, int turns, long shiftX, long shiftZ) {
    /** Leaves everything as it is, on whichever face. */
    public static final Fold NONE = new Fold(-1, 0, 0, 0);

    private static final double QUARTER_TURN = Math.PI / 2;

    public boolean isNone() {
        return face < 0;
    }

    /** This fold, and then another. */
    public Fold then(Fold next) {
        if (isNone() || next.isNone()) {
            return isNone() ? next : this;
        }
        return new Fold(
                next.face,
                (turns + next.turns) & 3,
                next.turnX(shiftX, shiftZ) + next.shiftX,
                next.turnZ(shiftX, shiftZ) + next.shiftZ);
    }

    /** The x of a direction, once turned. */
    public long turnX(long dx, long dz) {
        return cos() * dx - sin() * dz;
    }

    public long turnZ(long dx, long dz) {
        return sin() * dx + cos() * dz;
    }

    public BlockPos apply(BlockPos at) {
        return isNone() ? at : new BlockPos(face, cellX(at.x(), at.z(), 0), at.y(), cellZ(at.x(), at.z(), 0));
    }

    public ChunkPos apply(ChunkPos chunk) {
        if (isNone()) {
            return chunk;
        }
        long x = cellX(chunk.x(), chunk.z(), unit(chunk));
        return new ChunkPos(face, x, chunk.y(), cellZ(chunk.x(), chunk.z(), unit(chunk)), chunk.level());
    }

    /** The same place, looking the same way. It stays in the block that its own block folds to. */
    public Position apply(Position position) {
        if (isNone()) {
            return position;
        }
        double x = position.fractionX() - 0.5;
        double z = position.fractionZ() - 0.5;
        return new Position(
                apply(position.block()),
                fraction(cos() * x - sin() * z),
                position.fractionY(),
                fraction(sin() * x + cos() * z),
                (float) Math.IEEEremainder(position.yaw() + turns * QUARTER_TURN, 2 * Math.PI),
                position.pitch());
    }

    /** Where a voxel of a chunk is in the chunk that that one folds to. */
    public int applyToVoxel(int index) {
        if (turns == 0) {
            return index;
        }
        int x = index % ChunkPos.SIZE;
        int z = index / ChunkPos.SIZE % ChunkPos.SIZE;
        int mask = ChunkPos.SIZE - 1;
        return ChunkPos.voxelIndex((int) cellX(x, z, 0) & mask, index / ChunkPos.AREA, (int) cellZ(x, z, 0) & mask);
    }

    /** The inverse of {@link #applyToVoxel}. */
    public int voxelBefore(int index) {
        return new Fold(face, -turns & 3, 0, 0).applyToVoxel(index);
    }

    /** A square of the grid, {@code 1 << unit} blocks wide, is turned by its middle: at half the scale, 2x + 1. */
    long cellX(long x, long z, int unit) {
        return (turnX(2 * x + 1, 2 * z + 1) >> 1) + (shiftX >> unit);
    }

    long cellZ(long x, long z, int unit) {
        return (turnZ(2 * x + 1, 2 * z + 1) >> 1) + (shiftZ >> unit);
    }

    static int unit(ChunkPos chunk) {
        return ChunkPos.SHIFT + chunk.level();
    }

    private int cos() {
        return (1 - turns) % 2;
    }

    private int sin() {
        return (2 - turns) % 2;
    }

    private static float fraction(double fromMiddle) {
        return Math.min((float) (fromMiddle + 0.5), Math.nextDown(1f));
    }
}
