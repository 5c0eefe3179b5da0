package dev.loam.server.tools;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.storage.format.StoredWorld;

/**
 * Where a terrain file's chunks lie in a world. A file is flat and knows no faces, so on a planet it lies on one, and
 * may hang over its edges on to the four beside it.
 */
record FileLayout(Geometry geometry, int face) {
    static FileLayout of(StoredWorld world, int face) throws ToolException {
        if (face != 0 && !world.hasPlanet()) {
            throw new ToolException("there is no face " + face + ": the world is flat");
        }
        return new FileLayout(OpenWorld.geometry(world), face);
    }

    /** Whether the world has a place for one of the file's chunks. */
    boolean has(ChunkPos inFile) {
        return geometry.liesFlat(onFace(inFile));
    }

    ChunkPos inWorld(ChunkPos inFile) {
        return geometry.wrap(onFace(inFile));
    }

    /** Turns a chunk's voxels from how they lie in the file to how they lie in the world, or back. */
    char[] turn(ChunkPos inFile, char[] voxels, boolean intoWorld) {
        Fold fold = geometry.homeward(onFace(inFile));
        if (fold.turns() == 0) {
            return voxels;
        }
        char[] turned = new char[voxels.length];
        for (int i = 0; i < voxels.length; i++) {
            int there = fold.applyToVoxel(i);
            turned[intoWorld ? there : i] = voxels[intoWorld ? i : there];
        }
        return turned;
    }

    /** Throws unless the world has a place for it. */
    void require(String what, ChunkPos inFile) throws ToolException {
        if (geometry instanceof Planet planet && !has(inFile)) {
            throw new ToolException(("%s reaches column %d,%d, which is not on face %d or one of the four beside it;"
                            + " a face's columns go from %d to %d")
                    .formatted(
                            what,
                            inFile.x(),
                            inFile.z(),
                            face,
                            planet.faceMin() >> ChunkPos.SHIFT,
                            planet.faceMax() >> ChunkPos.SHIFT));
        }
    }

    private ChunkPos onFace(ChunkPos inFile) {
        return new ChunkPos(face, inFile.x(), inFile.y(), inFile.z());
    }
}
