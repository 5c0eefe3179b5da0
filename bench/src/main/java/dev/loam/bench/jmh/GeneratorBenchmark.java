package dev.loam.bench.jmh;

import dev.loam.bench.rig.Terrain;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** The time for a new column of hills: twelve chunks, from y = −64 to 319. */
public class GeneratorBenchmark extends Defaults {
    private static final int PATCH_SIDE = 16;
    private static final int PATCH_SPACING = 100;

    private final Terrain hills = Terrain.generated("hills");
    private final char[] voxels = new char[ChunkPos.VOLUME];
    private long next;

    /** Columns come in square patches as wide as a view, so that neighbours share what they would in a server. */
    @Benchmark
    public void column(Blackhole sink) {
        long patch = next / (PATCH_SIDE * PATCH_SIDE);
        ColumnPos column = new ColumnPos(patch * PATCH_SPACING + next % PATCH_SIDE, next / PATCH_SIDE % PATCH_SIDE);
        next++;
        for (int y = Terrain.LOWEST_CHUNK; y <= Terrain.HIGHEST_CHUNK; y++) {
            sink.consume(hills.read(column.chunk(y), voxels));
            sink.consume(voxels);
        }
    }
}
