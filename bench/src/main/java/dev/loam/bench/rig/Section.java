package dev.loam.bench.rig;

import dev.loam.protocol.ChunkPos;
import java.util.ArrayList;
import java.util.List;

/** A cube of 16³ voxels, the unit in which the servers' terrain is compared. Its address is in such cubes. */
public record Section(long x, long y, long z, int nonAirVoxels) {
    public static final int SIZE = 16;
    public static final int VOLUME = SIZE * SIZE * SIZE;
    public static final int PER_CHUNK = 8;

    /** The sections of a chunk, in the order of {@link #firstVoxel}. */
    public static List<Section> of(ChunkPos chunk, char[] voxels) {
        List<Section> sections = new ArrayList<>();
        for (int octant = 0; octant < PER_CHUNK; octant++) {
            sections.add(new Section(
                    2 * chunk.x() + (octant & 1),
                    2 * chunk.y() + (octant >> 2),
                    2 * chunk.z() + (octant >> 1 & 1),
                    countNonAir(voxels, firstVoxel(octant))));
        }
        return sections;
    }

    /** The index in its chunk of a section's lowest voxel. An octant's bits are y, z and x, from the highest. */
    public static int firstVoxel(int octant) {
        return ChunkPos.voxelIndex((octant & 1) * SIZE, (octant >> 2) * SIZE, (octant >> 1 & 1) * SIZE);
    }

    public ChunkPos chunk() {
        return new ChunkPos(x >> 1, y >> 1, z >> 1);
    }

    private static int countNonAir(char[] voxels, int first) {
        int count = 0;
        for (int row = 0; row < SIZE * SIZE; row++) {
            int start = first + ChunkPos.voxelIndex(0, row / SIZE, row % SIZE);
            for (int x = 0; x < SIZE; x++) {
                count += Math.min(voxels[start + x], 1);
            }
        }
        return count;
    }
}
