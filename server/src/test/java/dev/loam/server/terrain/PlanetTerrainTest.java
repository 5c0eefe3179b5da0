package dev.loam.server.terrain;

import static dev.loam.protocol.ChunkPos.SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Planet;
import dev.loam.server.api.Generator;
import dev.loam.server.storage.BlockTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanetTerrainTest {
    private final BlockTable blocks = new BlockTable(List.of());

    /** Of the blocks of some kind on one side of a border, how many there are, and how many go on across it. */
    private static final class Seam {
        int blocks;
        int continued;

        double breaks() {
            assertThat(blocks).isGreaterThan(500);
            return 1 - (double) continued / blocks;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1000, 6_400_000})
    void groundTreesAndCavesBreakAtNoEdgeMoreThanBetweenAnyTwoChunks(long radius) {
        Planet planet = Planet.ofRadius(radius);
        Generator hills = Generators.create("hills", 5, planet, blocks::register);
        IntPredicate foliage = id -> blocks.names().get(id).endsWith("leaves");
        IntPredicate open = id -> id == 0 || id == blocks.register("water");

        assertThat(seam(planet, hills, 0, -1, 2, open.negate()).breaks())
                .isLessThan(2 * seam(planet, hills, 1, -1, 2, open.negate()).breaks());
        assertThat(seam(planet, hills, 0, 0, 1, foliage).breaks())
                .isLessThan(1.5 * seam(planet, hills, 1, 0, 1, foliage).breaks());
        assertThat(seam(planet, hills, 0, -4, -4, open).breaks()).isLessThan(0.25);
    }

    @Test
    void evenOnTheSmallestPlanetsPlayersSpawnOnAFaceAndOnTopOfIt() {
        Planet planet = Planet.ofRadius(Planet.MIN_RADIUS);
        for (long seed = 0; seed < 20; seed++) {
            Generator hills = Generators.create("hills", seed, planet, blocks::register);
            BlockPos spawn = hills.spawn();
            BlockPos below = spawn.plus(0, -1, 0);
            assertThat(planet.contains(spawn)).isTrue();
            assertThat((int) voxels(hills, spawn.chunk())[spawn.voxelIndex()]).isZero();
            assertThat((int) voxels(hills, below.chunk())[below.voxelIndex()]).isPositive();
        }
    }

    /** If this fails, stored planets would get seams. */
    @Test
    void hillsKeepsItsOutputOnAPlanet() {
        Planet planet = Planet.ofRadius(6_400_000);
        Generator hills = Generators.create("hills", 42, planet, blocks::register);
        List<Integer> hashes = IntStream.range(0, 8 * Planet.FACES)
                .mapToObj(i -> new BlockPos(i / 8, planet.faceMax(), (i % 8 - 4L) * SIZE, 1000).chunk())
                .map(chunk -> Arrays.hashCode(voxels(hills, chunk)))
                .toList();
        assertThat(hashes.hashCode()).isEqualTo(915074746);
    }

    /** Looks at the borders that are some chunks in from all 24 sides of faces, in a range of layers. */
    private static Seam seam(Planet planet, Generator hills, int inset, int lowY, int highY, IntPredicate kind) {
        Seam seam = new Seam();
        for (int side = 0; side < 4 * Planet.FACES; side++) {
            Fold turn = new Fold(side / 4, side % 4, 0, 0);
            int dx = (int) turn.turnX(1, 0);
            int dz = (int) turn.turnZ(1, 0);
            for (ChunkPos column : along(planet, side / 4, dx, dz)) {
                for (int y = lowY; y <= highY; y++) {
                    ChunkPos chunk = column.plus((long) -inset * dx, y, (long) -inset * dz);
                    char[] here = voxels(hills, chunk);
                    char[] there = voxels(hills, planet.wrap(chunk.plus(dx, 0, dz)));
                    for (int i = 0; i < ChunkPos.AREA; i++) {
                        int x = dx == 0 ? i % SIZE : Math.max(0, dx * (SIZE - 1));
                        int z = dz == 0 ? i % SIZE : Math.max(0, dz * (SIZE - 1));
                        BlockPos at = chunk.origin().plus(x, i / SIZE, z);
                        if (kind.test(here[at.voxelIndex()])) {
                            seam.blocks++;
                            seam.continued += kind.test(there[
                                            planet.wrap(at.plus(dx, 0, dz)).voxelIndex()])
                                    ? 1
                                    : 0;
                        }
                    }
                }
            }
        }
        return seam;
    }

    /** Some columns on one side of a face, from corner to corner. */
    private static List<ChunkPos> along(Planet planet, int face, int dx, int dz) {
        List<ChunkPos> columns = new ArrayList<>();
        long end = dx + dz > 0 ? planet.faceMax() : planet.faceMin();
        for (int i = 0; i <= 4; i++) {
            long at = planet.faceMin() + (planet.faceSize() - 1) * i / 4;
            columns.add(new BlockPos(face, dx == 0 ? at : end, 0, dz == 0 ? at : end).chunk());
        }
        return columns;
    }

    private static char[] voxels(Generator generator, ChunkPos chunk) {
        char[] voxels = new char[ChunkPos.VOLUME];
        int uniform = generator.generate(chunk, voxels);
        if (uniform != Generator.FILLED) {
            Arrays.fill(voxels, (char) uniform);
        }
        return voxels;
    }
}
