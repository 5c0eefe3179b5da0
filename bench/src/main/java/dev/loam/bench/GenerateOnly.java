package dev.loam.bench;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.server.api.Generator;
import dev.loam.server.terrain.Generators;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The yardstick for {@code loam pregen}: generates and encodes a disc of hills with seed 1 on every core, and stores
 * nothing. Its argument is the radius in blocks.
 */
public final class GenerateOnly {
    private static final int LOWEST_CHUNK = -8;
    private static final int HIGHEST_CHUNK = 15;

    private GenerateOnly() {}

    public static void main(String[] args) {
        int radius = ChunkPos.chunksSpanning(Integer.parseInt(args[0]));
        Map<String, Integer> ids = new HashMap<>(Map.of("air", 0));
        Generator hills = Generators.create("hills", 1, name -> ids.computeIfAbsent(name, key -> ids.size()));
        int mixed = IntStream.rangeClosed(-radius, radius)
                .parallel()
                .map(x -> row(hills, x, (int) Math.sqrt(radius * radius - x * x)))
                .sum();
        System.out.println(mixed + " chunks are not uniform");
    }

    private static int row(Generator generator, int x, int halfLength) {
        char[] voxels = new char[ChunkPos.VOLUME];
        int mixed = 0;
        for (int z = -halfLength; z <= halfLength; z++) {
            for (int y = LOWEST_CHUNK; y <= HIGHEST_CHUNK; y++) {
                if (generator.generate(new ChunkPos(x, y, z), voxels) == Generator.FILLED
                        && VoxelCodec.encode(voxels).hasEncoded()) {
                    mixed++;
                }
            }
        }
        return mixed;
    }
}
