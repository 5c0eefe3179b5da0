package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Looks near the origin for a grassy clearing that stands above its surroundings, with water and peaks in sight. */
final class SpawnFinder {
    private static final int STRIDE_CHUNKS = 2;
    private static final int RINGS_AT_A_TIME = 6;
    private static final int MIDDLE = SIZE / 2;
    private static final int CLEARING = Species.REACH + 2;

    private record Site(int chunkX, int chunkZ, float score) {}

    private SpawnFinder() {}

    /** A small planet may have no such place, and then its origin will do. */
    static BlockPos find(Geometry geometry, List<Landscape> faces, ColumnCache<Column> columns) {
        long rings = geometry instanceof Planet planet ? planet.faceSize() / (STRIDE_CHUNKS * SIZE) : Long.MAX_VALUE;
        for (int face = 0; face < faces.size(); face++) {
            for (int firstRing = 0; firstRing < rings; firstRing += RINGS_AT_A_TIME) {
                for (Site site : bestFirst(faces.get(face), firstRing)) {
                    ChunkPos at = new ChunkPos(face, site.chunkX, 0, site.chunkZ);
                    if (geometry.contains(at) && isClearing(columns.get(at))) {
                        return at.origin().plus(MIDDLE, columns.get(at).relief.height(MIDDLE, MIDDLE), MIDDLE);
                    }
                }
            }
        }
        int height = columns.get(new ChunkPos(0, 0, 0)).relief.height(0, 0);
        return new BlockPos(0, Math.max(Landscape.SEA_LEVEL, height), 0);
    }

    private static List<Site> bestFirst(Landscape landscape, int firstRing) {
        List<Site> sites = new ArrayList<>();
        int lastRing = firstRing + RINGS_AT_A_TIME - 1;
        for (int z = -lastRing; z <= lastRing; z++) {
            for (int x = -lastRing; x <= lastRing; x++) {
                int chunkX = x * STRIDE_CHUNKS;
                int chunkZ = z * STRIDE_CHUNKS;
                if (Math.max(Math.abs(x), Math.abs(z)) >= firstRing
                        && landscape.height(middle(chunkX), middle(chunkZ)) > Landscape.SEA_LEVEL + 6) {
                    sites.add(new Site(chunkX, chunkZ, view(landscape, middle(chunkX), middle(chunkZ))));
                }
            }
        }
        sites.sort(Comparator.comparingDouble(Site::score).reversed());
        return sites;
    }

    private static float view(Landscape landscape, long x, long z) {
        float here = landscape.height(x, z);
        float highestNear = Landscape.MIN_HEIGHT;
        float highestFar = Landscape.MIN_HEIGHT;
        boolean water = false;
        for (int dz = -1; dz <= 1; dz++) {
            for (int dx = -1; dx <= 1; dx++) {
                float far = landscape.height(x + 150L * dx, z + 150L * dz);
                water |= far < Landscape.SEA_LEVEL;
                highestFar = Math.max(highestFar, far);
                highestNear = Math.max(highestNear, landscape.height(x + 24L * dx, z + 24L * dz));
            }
        }
        return (water ? 40 : 0) + Math.min(here, 40) + 0.6f * highestFar - 2 * (highestNear - here);
    }

    private static boolean isClearing(Column column) {
        int height = column.relief.height(MIDDLE, MIDDLE);
        return column.relief.biome(MIDDLE, MIDDLE, height).top == Material.GRASS
                && Arrays.stream(column.trees)
                        .allMatch(tree -> Math.max(Math.abs(Flora.x(tree) - MIDDLE), Math.abs(Flora.z(tree) - MIDDLE))
                                > CLEARING);
    }

    private static long middle(int chunk) {
        return (long) chunk * SIZE + MIDDLE;
    }
}
