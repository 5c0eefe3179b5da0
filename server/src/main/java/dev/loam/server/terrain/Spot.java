package dev.loam.server.terrain;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;

/** A corner of the grid of blocks, as a place to sample noise: in the plane, or on a sphere in space. */
interface Spot {
    /** The coordinates may have run off the face. */
    static Spot at(Geometry geometry, int face, long x, long z) {
        if (!(geometry instanceof Planet planet)) {
            return new InPlane(x, z);
        }
        Fold fold = planet.homeward(new BlockPos(face, x, 0, z));
        return new OnSphere(planet.toSpace(
                fold.isNone() ? face : fold.face(), (double) (fold.turnX(x, z) + fold.shiftX()), 0, (double)
                        (fold.turnZ(x, z) + fold.shiftZ())));
    }

    /** Gradient noise, mostly within ±0.5, on a lattice with cells of {@code 1 << shift} blocks. */
    float noise(long salt, int shift);
}
