package dev.loam.bench.minestom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.bench.rig.Terrain;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.server.api.Generator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import org.junit.jupiter.api.Test;

class TerrainFeedTest {
    private static final Instance INSTANCE =
            MinecraftServer.updateProcess().instance().createInstanceContainer();

    /** Noise, with three more kinds of block in each chunk than in the one below. */
    private static final class Noise implements Terrain {
        final List<ChunkPos> reads = new ArrayList<>();

        @Override
        public List<String> blocks() {
            return IntStream.range(0, 40).mapToObj(id -> "block" + id).toList();
        }

        @Override
        public synchronized int read(ChunkPos chunk, char[] voxels) {
            reads.add(chunk);
            Random random = new Random(chunk.hashCode());
            for (int i = 0; i < voxels.length; i++) {
                voxels[i] = (char) random.nextInt(1 + 3 * ((int) chunk.y() - LOWEST_CHUNK));
            }
            return Generator.FILLED;
        }
    }

    @Test
    void minestomGetsHillsVoxelForVoxel() {
        assertSameVoxels(Terrain.generated("hills"));
    }

    @Test
    void minestomGetsSectionsOfManyKindsOfBlockVoxelForVoxel() {
        assertSameVoxels(new Noise());
    }

    @Test
    void aChunkIsGeneratedOnceForTheFourColumnsThatShareIt() {
        Noise noise = new Noise();
        TerrainFeed feed = new TerrainFeed(noise);
        IntStream.range(0, 4).forEach(i -> feed.loadChunk(INSTANCE, -2 + i % 2, 6 + i / 2));
        assertThat(noise.reads).hasSize(12).doesNotHaveDuplicates();
    }

    @Test
    void aColumnThatIsAskedForAgainIsANewOne() {
        TerrainFeed feed = new TerrainFeed(Terrain.generated("flat"));
        assertThat(feed.loadChunk(INSTANCE, 0, 0)).isNotSameAs(feed.loadChunk(INSTANCE, 0, 0));
    }

    @Test
    void palettesAreAsSmallAsTheyCanBe() {
        Chunk column = new TerrainFeed(new Noise()).loadChunk(INSTANCE, 0, 0);
        assertThat(IntStream.of(-64, -32, 96, 128, 319)
                        .map(y -> column.getSectionAt(y).blockPalette().bitsPerEntry()))
                .containsExactly(0, 4, 4, 5, 6);
    }

    private static void assertSameVoxels(Terrain terrain) {
        TerrainFeed feed = new TerrainFeed(terrain);
        int[] states = SectionPacker.states(terrain.blocks().size());
        Map<ChunkPos, char[]> chunks = new HashMap<>();
        for (int quarter = 0; quarter < 4; quarter++) {
            Chunk column = feed.loadChunk(INSTANCE, -4 + quarter % 2, 2 + quarter / 2);
            int[] expected = new int[16 * 16 * 384];
            int[] actual = new int[expected.length];
            for (int i = 0; i < expected.length; i++) {
                int x = i % 16;
                int z = i / 16 % 16;
                int y = Terrain.MIN_Y + i / 256;
                BlockPos at = new BlockPos(column.getChunkX() * 16L + x, y, column.getChunkZ() * 16L + z);
                expected[i] = states[chunks.computeIfAbsent(at.chunk(), terrain::voxels)[at.voxelIndex()]];
                actual[i] = column.getSectionAt(y).blockPalette().get(x, y & 15, z);
            }
            assertThat(actual).isEqualTo(expected);
        }
    }
}
