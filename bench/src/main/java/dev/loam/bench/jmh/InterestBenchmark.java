package dev.loam.bench.jmh;

import dev.loam.bench.rig.Terrain;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.world.Heading;
import dev.loam.server.world.HeightRange;
import dev.loam.server.world.View;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;

/** The time to keep one player's view, at the default radii. */
public class InterestBenchmark extends Defaults {
    private static final View.Radii RADII = new View.Radii(8, 10);

    private View view = View.empty(HeightRange.ofBlocks(Terrain.MIN_Y, Terrain.MAX_Y))
            .moveTo(new ChunkPos(0, 1, 0), RADII, Heading.NONE);

    @Benchmark
    public View stepOneChunk() {
        view = view.moveTo(view.center().plus(1, 0, 0), RADII, Heading.EAST);
        return view;
    }

    @Benchmark
    public View teleport() {
        view = view.moveTo(view.center().plus(1001, 0, 1002), RADII, Heading.NONE);
        return view;
    }

    /** Takes every chunk of a view, nearest first, as loading and sending do. */
    @Benchmark
    public int orderWholeView() {
        long[] waiting = IntStream.range(0, view.cells()).mapToLong(view::held).toArray();
        int left = 0;
        for (long slots : waiting) {
            left += Long.bitCount(slots);
        }
        int rank = 0;
        for (; left > 0; left--) {
            rank = view.nextRank(rank, waiting);
            waiting[view.cellAtRank(rank)] &= ~(1L << view.slotAtRank(rank));
        }
        return rank;
    }
}
