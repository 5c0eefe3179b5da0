package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.SIZE;
import static dev.loam.protocol.ChunkPos.VOLUME;

import java.util.Arrays;

/** Paints soil, the top block, and then water or air over a chunk of rock. One thread's scratch space. */
final class GroundCover {
    private final Coat soil = new Coat();
    private final Coat top = new Coat();
    private final Coat open = new Coat();

    void paint(Column column, int bottomY, Material.Ids ids, char openBlock, char[] voxels) {
        for (int z = 0; z < SIZE; z++) {
            for (int x = 0; x < SIZE; x++) {
                int height = column.relief.height(x, z);
                Biome biome = column.relief.biome(x, z, height);
                int layer = height - bottomY;
                int at = z * SIZE + x;
                soil.set(at, layer - biome.coverDepth, ids.of(biome.soil));
                top.set(at, layer - Math.min(biome.coverDepth, 1), ids.of(biome.top));
                open.set(at, layer, openBlock);
            }
        }
        int from = Math.max(column.rockBelow - bottomY, 0);
        int to = Math.min(column.groundBelow - bottomY, SIZE);
        soil.paint(voxels, from, to);
        top.paint(voxels, from, to);
        open.paint(voxels, from, to);
        Arrays.fill(voxels, to * AREA, VOLUME, openBlock);
    }

    /** For each x and z, a block that replaces everything from some layer up. */
    private static final class Coat {
        /** Counts down as painting rises, and is negative where the coat has begun. */
        private final short[] layersLeft = new short[AREA];

        private final short[] blocks = new short[AREA];

        void set(int at, int firstLayer, char block) {
            layersLeft[at] = (short) (firstLayer - 1);
            blocks[at] = (short) block;
        }

        void paint(char[] voxels, int fromLayer, int toLayer) {
            rise(fromLayer);
            for (int layer = fromLayer; layer < toLayer; layer++) {
                paintLayer(voxels, layer * AREA);
                rise(1);
            }
        }

        /**
         * C2 vectorises this only because it has no branch, shifts a short straight from its array, and reads no
         * {@code char[]} but the one that it writes.
         */
        private void paintLayer(char[] voxels, int start) {
            for (int i = 0; i < AREA; i++) {
                int begun = layersLeft[i] >> 15;
                voxels[start + i] = (char) ((voxels[start + i] & ~begun) | (blocks[i] & begun));
            }
        }

        private void rise(int layers) {
            for (int i = 0; i < AREA; i++) {
                layersLeft[i] = (short) (layersLeft[i] - layers);
            }
        }
    }
}
