package dev.loam.protocol;

import java.util.List;

/** A flat world: one face, with no edges. */
final class Plane implements Geometry {
    static final Plane INSTANCE = new Plane();

    private static final List<Fold> HOME = List.of(Fold.NONE);

    @Override
    public boolean contains(BlockPos at) {
        return at.face() == 0;
    }

    @Override
    public boolean liesFlat(ChunkPos chunk) {
        return contains(chunk);
    }

    @Override
    public Fold homeward(BlockPos at) {
        return Fold.NONE;
    }

    @Override
    public Fold homeward(ChunkPos chunk) {
        return Fold.NONE;
    }

    @Override
    public Fold toward(BlockPos at, BlockPos viewer) {
        return Fold.NONE;
    }

    @Override
    public Fold toward(ChunkPos chunk, ChunkPos viewer) {
        return Fold.NONE;
    }

    @Override
    public List<Fold> around(ChunkPos center, int radiusChunks) {
        return HOME;
    }
}
