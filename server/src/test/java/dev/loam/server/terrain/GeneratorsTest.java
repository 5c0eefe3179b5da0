package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.AREA;
import static dev.loam.protocol.ChunkPos.SIZE;
import static dev.loam.protocol.ChunkPos.VOLUME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.api.Generator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GeneratorsTest {
    private static final long FAR_CHUNKS = 1_000_000_000_000_000L / SIZE;
    private static final long EDGE_CHUNKS = BlockPos.LIMIT / SIZE;

    @Test
    void anUnknownNameIsRefusedWithTheValidOnes() {
        assertThatThrownBy(() -> create("hils", 0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("hills, flat, void");
    }

    @Test
    void flatEndsBelowZeroAndVoidIsEmpty() {
        Sample flat = new Sample(create("flat", 0));
        assertThat(List.of(
                        flat.at(9, 0, 9), flat.at(9, -1, 9), flat.at(9, -4, 9), flat.at(9, -5, 9), flat.at(9, -99, 9)))
                .containsExactly(id("air"), id("grass"), id("dirt"), id("stone"), id("stone"));
        assertThat(new Sample(create("void", 0)).at(0, -1, 0)).isEqualTo(id("air"));
    }

    /** If this fails, stored worlds would get seams: keep the old output, and give the new one a new version. */
    @Test
    void hillsKeepsItsOutputWhateverTheThreadOrJdk() {
        Generator hills = create("hills", 42);
        List<Integer> hashes = new ArrayList<>();
        for (long x : new long[] {0, FAR_CHUNKS, -EDGE_CHUNKS}) {
            hashes.add(columns(x, 7).parallelStream()
                    .map(chunk -> Arrays.hashCode(voxels(hills, chunk)))
                    .toList()
                    .hashCode());
        }
        assertThat(hills.version()).isEqualTo(1);
        assertThat(hashes).containsExactly(1721667501, 1012772556, -1492546462);
    }

    @Test
    void hillsEncodesToAKilobyteAChunkNearAndFar() {
        for (long x : new long[] {0, 1000, FAR_CHUNKS, -EDGE_CHUNKS}) {
            Generator hills = create("hills", x);
            assertThat(columns(x, 1).stream()
                            .map(chunk -> VoxelCodec.encode(voxels(hills, chunk)))
                            .filter(Voxels::hasEncoded)
                            .mapToInt(voxels -> voxels.getEncoded().size())
                            .average()
                            .orElseThrow())
                    .isBetween(1024.0, 1400.0);
        }
    }

    @Test
    void hillsRecognisesNearlyAllUniformChunksWithoutFillingThem() {
        Generator hills = create("hills", 3);
        char[] scratch = new char[VOLUME];
        List<ChunkPos> uniform = columns(0, 7).stream()
                .filter(chunk -> VoxelCodec.encode(voxels(hills, chunk)).hasUniform())
                .toList();
        assertThat(uniform.stream().filter(chunk -> hills.generate(chunk, scratch) == Generator.FILLED))
                .hasSizeLessThan(uniform.size() / 50);
        assertThat(hills.generate(new ChunkPos(0, EDGE_CHUNKS, 0), scratch)).isEqualTo(id("air"));
        assertThat(hills.generate(new ChunkPos(0, -EDGE_CHUNKS, 0), scratch)).isEqualTo(id("stone"));
    }

    @Test
    void playersSpawnOnGrassUnderOpenSkyNearTheOrigin() {
        for (int seed = 0; seed < 25; seed++) {
            Sample world = new Sample(create("hills", seed));
            BlockPos spawn = world.generator.spawn();
            assertThat(spawn.distanceSquared(new BlockPos(0, 0, 0))).isLessThan(1500 * 1500);
            assertThat(world.at(spawn.x(), spawn.y() - 1, spawn.z())).isEqualTo(id("grass"));
            for (int up = 0; up < 40; up++) {
                assertThat(world.at(spawn.x(), spawn.y() + up, spawn.z())).isEqualTo(id("air"));
            }
        }
    }

    @Test
    void treesAreWholeAcrossChunkBorders() {
        Sample world = new Sample(create("hills", 1));
        int trunksOnBorders = 0;
        for (long x = 0; x < 1024; x += 2 * SIZE) {
            for (long z = 0; z < 256; z++) {
                for (int y = 0; y < 96; y++) {
                    if (world.at(x, y, z) == id("birch_log") && world.at(x, y + 1, z) != id("birch_log")) {
                        trunksOnBorders++;
                        assertThat(List.of(world.at(x - 2, y, z), world.at(x + 2, y, z), world.at(x, y + 3, z)))
                                .doesNotContain(id("air"));
                    }
                }
            }
        }
        assertThat(trunksOnBorders).isPositive();
    }

    @Test
    void theSeaNeverTouchesACave() {
        Generator hills = create("hills", 1);
        int water = id("water");
        int air = id("air");
        int waterVoxels = 0;
        int leaks = 0;
        for (int i = 0; i < 800; i++) {
            char[] voxels = voxels(hills, new ChunkPos(i % 20 * 5L, -1 - i / 400, i / 20 * 5L));
            for (int at = AREA; at < VOLUME - SIZE; at++) {
                if (voxels[at] == water) {
                    waterVoxels++;
                    boolean inside = (at + 1) % SIZE > 1 && (at / SIZE + 1) % SIZE > 1;
                    boolean beside = voxels[at - 1] == air
                            || voxels[at + 1] == air
                            || voxels[at - SIZE] == air
                            || voxels[at + SIZE] == air;
                    leaks += voxels[at - AREA] == air || (inside && beside) ? 1 : 0;
                }
            }
        }
        assertThat(waterVoxels).isPositive();
        assertThat(leaks).isZero();
    }

    /** The default height range of 36 columns. */
    private static List<ChunkPos> columns(long firstX, long stride) {
        List<ChunkPos> chunks = new ArrayList<>();
        for (int i = 0; i < 36 * 24; i++) {
            chunks.add(new ChunkPos(firstX + i % 6 * stride, i / 36 - 8, -firstX - i / 6 % 6 * stride));
        }
        return chunks;
    }

    private static Generator create(String name, long seed) {
        return Generators.create(name, seed, GeneratorsTest::id);
    }

    /** Ids with the top bit set would show any careless sign extension. */
    private static int id(String name) {
        int fixed = List.of("air", "stone", "dirt", "grass", "sand", "water").indexOf(name);
        return fixed >= 0 ? fixed : (name.hashCode() & 0xFFFF) | 0x8000;
    }

    private static char[] voxels(Generator generator, ChunkPos chunk) {
        char[] voxels = new char[VOLUME];
        int uniform = generator.generate(chunk, voxels);
        if (uniform != Generator.FILLED) {
            Arrays.fill(voxels, (char) uniform);
        }
        return voxels;
    }

    private record Sample(Generator generator, Map<ChunkPos, char[]> chunks) {
        Sample(Generator generator) {
            this(generator, new HashMap<>());
        }

        int at(long x, long y, long z) {
            BlockPos block = new BlockPos(x, y, z);
            return chunks.computeIfAbsent(block.chunk(), chunk -> voxels(generator, chunk))[block.voxelIndex()];
        }
    }
}
