package dev.loam.bench.cases;

import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Jvm.Weight;
import dev.loam.bench.rig.Receipts.Totals;
import dev.loam.protocol.Position;
import java.io.IOException;
import java.util.function.IntFunction;

/** Cases that find how much a server grows when more views have been sent, and are still held. */
final class Weighing {
    /** The first wave is not counted: it loads the server's classes and fills its pools. */
    private static final int WAVES = 5;

    private Weighing() {}

    static void generated(Stage stage, Figures figures) throws IOException {
        weigh(stage, figures, Places.MEMORY::at);
    }

    static void stored(Stage stage, Figures figures) throws IOException {
        weigh(stage, figures, index -> Places.stored(stage.effort, index));
    }

    private static void weigh(Stage stage, Figures figures, IntFunction<Position> row) throws IOException {
        try (Group group = new Group(stage, 0, WAVES * Joining.WAVE_BOTS)) {
            group.join(Places.wave(row, 0, Joining.WAVE_BOTS), Places.VIEW_BLOCKS);
            stage.rest();
            Weight before = stage.server.jvm().weigh();
            group.receipts.forgetTerrain();
            for (int wave = 1; wave < WAVES; wave++) {
                group.join(Places.wave(row, wave, Joining.WAVE_BOTS), Places.VIEW_BLOCKS);
            }
            stage.rest();
            Weight after = stage.server.jvm().weigh();
            group.receipts.requireNoFailure();

            Totals terrain = group.receipts.count(stage.terrain);
            long heap = after.heapBytes() - before.heapBytes();
            long offHeap = after.nativeBytes() - before.nativeBytes();
            // Native memory that was let go meanwhile is no credit to the terrain.
            double growth = heap + Math.max(0, offHeap);
            figures.put("heap_growth_bytes", heap)
                    .put("off_heap_growth_bytes", offHeap)
                    .put("voxels", terrain.voxels())
                    .put("pieces", terrain.pieces())
                    .put("bytes_per_voxel", growth / terrain.voxels())
                    .put("bytes_per_piece", growth / terrain.pieces());
            if (terrain.nonUniformChunks() > 0) {
                figures.put("bytes_per_non_uniform_chunk", growth / terrain.nonUniformChunks());
            }
            BenchFailure.require(growth > 0 && terrain.voxels() > 0, "no terrain was held");
        }
    }
}
