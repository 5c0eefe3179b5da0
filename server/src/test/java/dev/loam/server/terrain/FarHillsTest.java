package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import dev.loam.server.storage.BlockTable;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Looks down on the tiles of {@code hills}, and on the chunks that they stand for. */
class FarHillsTest {
    private static final int PLACES = 150;

    private final BlockTable blocks = new BlockTable(List.of());
    private final Generator hills = Generators.create("hills", 5, blocks::register);
    private final char[] voxels = new char[ChunkPos.VOLUME];

    /** The highest thing at a place, and the y above it. */
    private record Top(String block, long y) {
        boolean isTree() {
            return block.endsWith("leaves") || block.endsWith("log");
        }
    }

    @Test
    void everyLevelHasTheGroundTheSeaAndTheWoodsOfTheChunksNearAndFar() {
        for (int level = 1; level <= 4; level++) {
            Random random = new Random(level);
            int alike = 0;
            int wooded = 0;
            int keptWoods = 0;
            for (int i = 0; i < PLACES; i++) {
                long x = random.nextInt(1 << 20) + (i % 2 == 0 ? 0 : BlockPos.LIMIT / 2);
                long z = -random.nextInt(1 << 20);
                Top near = top(x, z, 0);
                Top far = top(x, z, level);
                assertThat(far.y).isBetween(near.y - 20 - (1 << level), near.y + 20 + (2 << level));
                assertThat(far.block).isNotEqualTo("dirt");
                assertThat(far.y == 0 || !far.block.equals("water")).isTrue();
                alike += near.block.equals(far.block) || (far.isTree() && (near.isTree() || near.block.equals("grass")))
                        ? 1
                        : 0;
                wooded += near.isTree() ? 1 : 0;
                keptWoods += near.isTree() && far.isTree() ? 1 : 0;
            }
            assertThat(alike).as("level %d", level).isGreaterThan(PLACES * 3 / 4);
            assertThat(keptWoods).as("level %d", level).isGreaterThan(wooded / 2);
        }
    }

    private Top top(long x, long z, int level) {
        for (ChunkPos at = new BlockPos(x, 300, z).chunk().atLevel(level); ; at = at.plus(0, -1, 0)) {
            int uniform = level == 0 ? hills.generate(at, voxels) : hills.generateTile(at, voxels);
            if (uniform != Generator.FILLED) {
                Arrays.fill(voxels, (char) uniform);
            }
            for (int y = SIZE - 1; y >= 0; y--) {
                int block = voxels[new BlockPos(x >> level, y, z >> level).voxelIndex()];
                if (block != 0) {
                    return new Top(blocks.names().get(block), at.origin().y() + ((long) (y + 1) << level));
                }
            }
        }
    }
}
