package dev.loam.server.world;

import dev.loam.protocol.Position;
import java.util.List;

/**
 * Positions, in blocks from some origin, sorted into square cells of a few players each, row by row. So those in part
 * of one row have consecutive indices, and a search reads straight through memory. Immutable once published.
 */
public final class PlayerGrid {
    private static final int PLAYERS_PER_CELL = 2;

    private final float[] xs;
    private final float[] ys;
    private final float[] zs;
    private final int side;
    private final float minX;
    private final float minZ;
    private final float cellsPerBlock;

    /** The first index in each cell, and then the count. */
    private final int[] starts;

    /** Fills {@code indexOfPosition} with where each position ended up, and leaves spare indices after them. */
    PlayerGrid(List<Position> positions, Position origin, int[] indexOfPosition, int spare) {
        int count = positions.size();
        float lowX = Float.MAX_VALUE;
        float lowZ = Float.MAX_VALUE;
        float highX = -Float.MAX_VALUE;
        float highZ = -Float.MAX_VALUE;
        for (Position position : positions) {
            lowX = Math.min(lowX, (float) position.xFrom(origin));
            highX = Math.max(highX, (float) position.xFrom(origin));
            lowZ = Math.min(lowZ, (float) position.zFrom(origin));
            highZ = Math.max(highZ, (float) position.zFrom(origin));
        }
        minX = lowX;
        minZ = lowZ;
        side = 1 + (int) Math.sqrt((double) count / PLAYERS_PER_CELL);
        cellsPerBlock = side / Math.max(1, Math.max(highX - lowX, highZ - lowZ));

        starts = new int[side * side + 1];
        int[] cells = new int[count];
        for (int i = 0; i < count; i++) {
            Position position = positions.get(i);
            cells[i] = row((float) position.zFrom(origin)) * side + column((float) position.xFrom(origin));
            starts[cells[i]]++;
        }
        for (int cell = 1; cell < starts.length; cell++) {
            starts[cell] += starts[cell - 1];
        }
        xs = new float[count + spare];
        ys = new float[count + spare];
        zs = new float[count + spare];
        for (int i = 0; i < count; i++) {
            int index = --starts[cells[i]];
            indexOfPosition[i] = index;
            xs[index] = (float) positions.get(i).xFrom(origin);
            ys[index] = (float) positions.get(i).yFrom(origin);
            zs[index] = (float) positions.get(i).zFrom(origin);
        }
    }

    public float distanceSquared(int a, int b) {
        float dx = xs[a] - xs[b];
        float dy = ys[a] - ys[b];
        float dz = zs[a] - zs[b];
        return dx * dx + dy * dy + dz * dz;
    }

    /**
     * Finds those within a radius of one player, that player included, and returns how many. It writes each as its
     * squared distance's bits above its index, so that sorting them as numbers puts the nearest first. It may stop
     * early once it has {@code enough}.
     */
    public int within(int center, float radius, int enough, long[] found) {
        int firstColumn = column(xs[center] - radius);
        int lastColumn = column(xs[center] + radius);
        int lastRow = row(zs[center] + radius);
        int count = 0;
        for (int row = row(zs[center] - radius); row <= lastRow; row++) {
            int end = starts[row * side + lastColumn + 1];
            for (int index = starts[row * side + firstColumn]; index < end && count < enough; index++) {
                float distanceSquared = distanceSquared(center, index);
                found[count] = (long) Float.floatToRawIntBits(distanceSquared) << Integer.SIZE | index;
                count += isAtMost(distanceSquared, radius * radius);
            }
        }
        return count;
    }

    /** Writes to {@code found} those of a range of indices that are within a radius of one, and returns how many. */
    public int within(int center, float radius, int from, int to, int[] found) {
        int count = 0;
        for (int index = from; index < to; index++) {
            found[count] = index;
            count += isAtMost(distanceSquared(center, index), radius * radius);
        }
        return count;
    }

    /** Repeats a position at a spare index, which is in no cell. */
    void copy(int from, int to) {
        xs[to] = xs[from];
        ys[to] = ys[from];
        zs[to] = zs[from];
    }

    /** 1 or 0. Candidates are always written and sometimes counted: a branch would be guessed wrong half the time. */
    private static int isAtMost(float value, float limit) {
        return ~Float.floatToRawIntBits(limit - value) >>> 31;
    }

    float x(int index) {
        return xs[index];
    }

    float y(int index) {
        return ys[index];
    }

    float z(int index) {
        return zs[index];
    }

    private int column(float x) {
        return cell(x - minX);
    }

    private int row(float z) {
        return cell(z - minZ);
    }

    private int cell(float blocks) {
        return Math.max(0, Math.min(side - 1, (int) (blocks * cellsPerBlock)));
    }
}
