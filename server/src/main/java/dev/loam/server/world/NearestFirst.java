package dev.loam.server.world;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The offsets of a sphere's chunks, in the order in which a player needs them: nearest first, and beyond the closest
 * few, those ahead before those behind. The tables are shared by all threads and never changed.
 */
final class NearestFirst {
    /** Within this many chunks only distance counts, so that looking ahead cannot starve the nearest. */
    private static final double CLOSE_CHUNKS = 2;

    /** Past that, a chunk straight ahead counts as this much nearer, and one straight behind as this much farther. */
    private static final double LOOK_AHEAD = 0.4;

    /** Tables come in this radius and its doubles, so that clients cannot make the server keep one for every size. */
    private static final int SMALLEST_RADIUS = 10;

    private static final Map<Table, int[]> TABLES = new ConcurrentHashMap<>();

    private NearestFirst() {}

    /** Offsets that cover at least the radius. Read each with {@link #dx}, {@link #dy} and {@link #dz}. */
    static int[] offsets(int radiusChunks, Heading heading) {
        int radius = SMALLEST_RADIUS;
        while (radius < radiusChunks) {
            radius *= 2;
        }
        return TABLES.computeIfAbsent(new Table(radius, heading), Table::build);
    }

    static int dx(int offset) {
        return (byte) offset;
    }

    static int dy(int offset) {
        return (byte) (offset >> 8);
    }

    static int dz(int offset) {
        return (byte) (offset >> 16);
    }

    private record Table(int radius, Heading heading) {
        int[] build() {
            IntArrayList offsets = new IntArrayList();
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dz = -radius; dz <= radius; dz++) {
                    for (int dx = -radius; dx <= radius; dx++) {
                        if (dx * dx + dy * dy + dz * dz <= radius * radius) {
                            offsets.add((dx & 0xFF) | (dy & 0xFF) << 8 | (dz & 0xFF) << 16);
                        }
                    }
                }
            }
            long[] ranked = offsets.intStream().mapToLong(this::rankAbove).toArray();
            Arrays.sort(ranked);
            return Arrays.stream(ranked).mapToInt(entry -> (int) entry).toArray();
        }

        /** The offset with its rank in the upper bits. The bits of a positive float sort as the float does. */
        private long rankAbove(int offset) {
            double distance = Math.sqrt(dx(offset) * dx(offset) + dy(offset) * dy(offset) + dz(offset) * dz(offset));
            double rank = distance;
            if (distance > CLOSE_CHUNKS) {
                rank -= (distance - CLOSE_CHUNKS) * LOOK_AHEAD * heading.ahead(dx(offset), dz(offset)) / distance;
            }
            return (long) Float.floatToIntBits((float) rank) << Integer.SIZE | offset;
        }
    }
}
