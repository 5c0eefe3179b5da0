package dev.loam.protocol;

import dev.loam.protocol.v1.WorldInfo;
import java.util.List;

/**
 * How a world's faces are joined. Everything is held and sent under its true address, which lies on its face.
 * Arithmetic may run off a face as if it went on flat: {@code wrap} comes back from there, and {@code unfold} goes
 * there. On the plane both return what they were given. A far tile is a chunk to all of it. Immutable.
 */
public sealed interface Geometry permits Plane, Planet {
    static Geometry plane() {
        return Plane.INSTANCE;
    }

    static Geometry of(WorldInfo world) {
        return world.hasPlanet() ? Planet.from(world.getPlanet()) : plane();
    }

    /** Whether this is a true address. Heights and borders are the world's business. */
    boolean contains(BlockPos at);

    /** Whether a chunk is on its face, or on one of the four that fold out beside it: not past a corner, nor farther. */
    boolean liesFlat(ChunkPos chunk);

    /** The fold that takes an address to its true one. */
    Fold homeward(BlockPos at);

    Fold homeward(ChunkPos chunk);

    /** The fold that lays a block's face flat beside the viewer's, by the shortest way between the two. */
    Fold toward(BlockPos at, BlockPos viewer);

    Fold toward(ChunkPos chunk, ChunkPos viewer);

    /** The folds from a chunk's face to each face that they bring within a radius of it. The first stays at home. */
    List<Fold> around(ChunkPos center, int radiusChunks);

    default boolean contains(ChunkPos chunk) {
        return contains(chunk.origin());
    }

    default BlockPos wrap(BlockPos at) {
        return homeward(at).apply(at);
    }

    default ChunkPos wrap(ChunkPos chunk) {
        return homeward(chunk).apply(chunk);
    }

    default ColumnPos wrap(ColumnPos column) {
        return wrap(column.chunk(0)).column();
    }

    default Position wrap(Position position) {
        return homeward(position.block()).apply(position);
    }

    /** A position in the coordinates of the viewer's face, from which the viewer's own may be subtracted. */
    default Position unfold(Position position, BlockPos viewer) {
        return toward(position.block(), viewer).apply(position);
    }

    /** In blocks, by the shortest way; {@link Long#MAX_VALUE} if too far to square. */
    default long distanceSquared(BlockPos a, BlockPos b) {
        return toward(a, b).apply(a).distanceSquared(b);
    }

    /** In chunks, or in tiles of one level. */
    default long distanceSquared(ChunkPos a, ChunkPos b) {
        return toward(a, b).apply(a).distanceSquared(b);
    }

    default double distance(Position a, Position b) {
        return unfold(a, b.block()).distanceTo(b);
    }
}
