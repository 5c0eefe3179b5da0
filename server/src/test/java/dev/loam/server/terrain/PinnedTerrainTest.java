package dev.loam.server.terrain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Protocol;
import dev.loam.server.api.Generator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A stored world holds only what was changed, so different output would give it seams. If a hash fails, keep the old
 * output, and give the new one a new version.
 */
class PinnedTerrainTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # generator | radius, or 0 for a plane | chunks | tiles
            hills |       0 |  -393928733 | 1390155737
            hills |    1000 |  -882779381 | -1839144295
            hills | 6400000 |  1323213539 | 1628420718
            flat  |       0 |  -972982911 | 1450560032
            flat  |    1000 |  -972982911 | 1450560032
            void  |       0 |  1308177793 | 1601096224
            void  |    1000 |  1308177793 | 1601096224
            """)
    void versionOneKeepsItsChunksAndItsTiles(String name, long radius, int chunks, int tiles) {
        assertThat(Generators.create(name, 0, PinnedTerrainTest::id).version()).isEqualTo(1);
        assertThat(List.of(hash(name, radius, 0, 0), hash(name, radius, 1, Protocol.MAX_LEVEL)))
                .containsExactly(chunks, tiles);
    }

    /** Of the usual heights, at the spawn and at the world's extremes. */
    private static int hash(String name, long radius, int firstLevel, int lastLevel) {
        Geometry geometry = radius == 0 ? Geometry.plane() : Planet.ofRadius(radius);
        Generator generator = Generators.create(name, -7, geometry, PinnedTerrainTest::id);
        List<BlockPos> places = new ArrayList<>(List.of(generator.spawn()));
        for (int i = 0; i < Planet.FACES; i++) {
            places.add(
                    geometry instanceof Planet planet
                            ? new BlockPos(i, planet.faceMax(), 0, i % 2 == 0 ? planet.faceMax() : 0)
                            : new BlockPos(-1L << (11 * i), 0, 1L << (11 * i)));
        }
        List<Integer> hashes = new ArrayList<>();
        char[] voxels = new char[ChunkPos.VOLUME];
        for (BlockPos place : places) {
            for (int level = firstLevel; level <= lastLevel; level++) {
                for (int y = -8; y < 16; y += 1 << level) {
                    ChunkPos at = place.chunk().column().chunk(y).atLevel(level);
                    int uniform = level == 0 ? generator.generate(at, voxels) : generator.generateTile(at, voxels);
                    if (uniform != Generator.FILLED) {
                        Arrays.fill(voxels, (char) uniform);
                    }
                    hashes.add(Arrays.hashCode(voxels));
                }
            }
        }
        return hashes.hashCode();
    }

    private static int id(String name) {
        return name.equals("air") ? 0 : (char) name.hashCode();
    }
}
