package dev.loam.server.sandbox;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import dev.loam.server.api.Setup;
import java.util.SplittableRandom;

/** Islands that float in the air, with their grass at y = -1. Each lies within one chunk, so a planet has no seams. */
final class Islands implements Generator {
    private static final int MIDDLE = ChunkPos.SIZE / 2;
    private static final int MIN_RADIUS = 5;
    private static final int DIRT_LAYERS = 3;
    private static final int CHUNKS_PER_ISLAND = 3;

    private final long seed;
    private final char air;
    private final char grass;
    private final char dirt;
    private final char stone;

    Islands(Setup setup, long seed) {
        this.seed = seed;
        air = (char) setup.blockId("air");
        grass = (char) setup.blockId("grass");
        dirt = (char) setup.blockId("dirt");
        stone = (char) setup.blockId("stone");
    }

    @Override
    public int version() {
        return 1;
    }

    @Override
    public BlockPos spawn() {
        return new BlockPos(MIDDLE, 0, MIDDLE);
    }

    @Override
    public int generate(ChunkPos chunk, char[] voxels) {
        int radius = chunk.y() == -1 ? radius(chunk) : 0;
        if (radius == 0) {
            return air;
        }
        for (int index = 0; index < voxels.length; index++) {
            int x = index % ChunkPos.SIZE - MIDDLE;
            int z = index / ChunkPos.SIZE % ChunkPos.SIZE - MIDDLE;
            int depth = ChunkPos.SIZE - 1 - index / ChunkPos.AREA;
            boolean inside = depth < radius && x * x + z * z < (radius - depth) * (radius - depth);
            voxels[index] = !inside ? air : depth == 0 ? grass : depth <= DIRT_LAYERS ? dirt : stone;
        }
        return FILLED;
    }

    /** 0 where there is no island. There is always one under the spawn. */
    private int radius(ChunkPos chunk) {
        long dice = mix(mix(mix(seed + chunk.face()) + chunk.x()) + chunk.z()) >>> 1;
        boolean hasIsland = dice % CHUNKS_PER_ISLAND == 0 || (chunk.x() == 0 && chunk.z() == 0);
        return hasIsland ? MIN_RADIUS + (int) (dice / CHUNKS_PER_ISLAND % (MIDDLE - MIN_RADIUS)) : 0;
    }

    private static long mix(long value) {
        return new SplittableRandom(value).nextLong();
    }
}
