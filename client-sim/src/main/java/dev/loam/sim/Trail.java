package dev.loam.sim;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import java.util.ArrayDeque;
import java.util.Deque;

/** The chunks where the server may think that a bot is: from the last that it confirmed to the newest. */
final class Trail {
    private static final int MAX_CHUNKS = 1024;

    private final Deque<ChunkPos> centers = new ArrayDeque<>();

    Trail(ChunkPos start) {
        centers.add(start);
    }

    ChunkPos oldest() {
        return centers.getFirst();
    }

    ChunkPos newest() {
        return centers.getLast();
    }

    void add(ChunkPos center) {
        centers.addLast(center);
        if (centers.size() > MAX_CHUNKS) {
            centers.removeFirst();
        }
    }

    /** Forgets what came before a chunk. Returns false if that is not on the trail. */
    boolean confirm(ChunkPos center) {
        if (!centers.contains(center)) {
            return false;
        }
        while (!oldest().equals(center)) {
            centers.removeFirst();
        }
        return true;
    }

    /** The radius is in chunks or tiles of the same level as the place. */
    boolean wasWithin(int radius, ChunkPos place, Geometry geometry) {
        return hasCenter(true, radius, place, geometry);
    }

    boolean isAlwaysWithin(int radius, ChunkPos place, Geometry geometry) {
        return !hasCenter(false, radius, place, geometry);
    }

    private boolean hasCenter(boolean within, int radius, ChunkPos place, Geometry geometry) {
        for (ChunkPos center : centers) {
            long squared = geometry.distanceSquared(place, center.atLevel(place.level()));
            if ((squared <= (long) radius * radius) == within) {
                return true;
            }
        }
        return false;
    }
}
