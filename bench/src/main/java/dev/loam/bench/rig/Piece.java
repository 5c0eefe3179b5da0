package dev.loam.bench.rig;

import java.util.List;

/** Terrain in a server's own unit, still as it came over the wire: a chunk from Loam, a column from Minestom. */
public interface Piece {
    /** Equal for two pieces at the same place. */
    Object place();

    /** Whether this is a chunk of Loam's that holds more than one kind of block. */
    default boolean isNonUniformChunk() {
        return false;
    }

    /** Decodes the piece. Empty sections are included. */
    List<Section> sections();
}
