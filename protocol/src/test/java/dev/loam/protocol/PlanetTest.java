package dev.loam.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.loam.protocol.Planet.Point;
import dev.loam.protocol.v1.PlanetInfo;
import dev.loam.protocol.v1.WorldInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class PlanetTest {
    private static final int[][] SIDES = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

    @Provide
    Arbitrary<Planet> planets() {
        return Arbitraries.of(500L, 1000L, 6_400_000L, Planet.MAX_RADIUS).map(Planet::ofRadius);
    }

    @Test
    void fourFacesMakeTheEquatorAndAClientLearnsTheSameFaces() {
        Planet small = Planet.ofRadius(1000);
        assertThat(List.of(small.faceMin(), small.faceMax())).containsExactly(-512L, 1023L);
        Planet earth = Planet.ofRadius(6_400_000);
        assertThat(4.0 * (double) earth.faceSize()).isCloseTo(2 * Math.PI * 6_400_000, within(1024.0));
        Geometry told =
                Geometry.of(WorldInfo.newBuilder().setPlanet(earth.toWire()).build());
        assertThat(((Planet) told).toWire()).isEqualTo(earth.toWire());
    }

    @Test
    void facesThatWouldOverflowOrTakeAgesToWrapAreRefused() {
        PlanetInfo largest = Planet.ofRadius(Planet.MAX_RADIUS).toWire();
        assertThat(Planet.from(largest).toWire()).isEqualTo(largest);
        assertThatThrownBy(() ->
                        Planet.from(largest.toBuilder().setFaceSize(1L << 62).build()))
                .isInstanceOf(ProtocolException.class);
        assertThatThrownBy(() ->
                        Planet.from(largest.toBuilder().setFaceMin(1L << 59).build()))
                .isInstanceOf(ProtocolException.class);
    }

    @Property(tries = 60, seed = "1")
    void atAllTwelveEdgesBlocksPairUpAndShareTheirCornersInSpace(@ForAll("planets") Planet planet, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Set<Set<Integer>> edges = new HashSet<>();
        for (int face = 0; face < Planet.FACES; face++) {
            for (int[] side : SIDES) {
                long along = random.nextLong(planet.faceMin(), planet.faceMax() + 1);
                BlockPos last = new BlockPos(face, end(planet, side[0], along), 7, end(planet, side[1], along));
                BlockPos over = last.plus(side[0], 0, side[1]);
                Fold fold = planet.homeward(over);
                BlockPos next = fold.apply(over);
                BlockPos back = next.plus(-fold.turnX(side[0], side[1]), 0, -fold.turnZ(side[0], side[1]));

                assertThat(List.of(planet.contains(over), planet.contains(next)))
                        .containsExactly(false, true);
                assertThat(planet.wrap(back)).isEqualTo(last);
                assertThat(planet.distanceSquared(last, next)).isOne();
                assertThat(planet.wrap(over.chunk())).isEqualTo(next.chunk());
                assertThat(fold.applyToVoxel(over.voxelIndex())).isEqualTo(next.voxelIndex());
                assertThat(planet.wrap(over.chunk().atLevel(4)))
                        .isEqualTo(next.chunk().atLevel(4));
                assertThat(corners(planet, last))
                        .filteredOn(corners(planet, next)::contains)
                        .hasSize(2);
                edges.add(Set.of(face, next.face()));
            }
        }
        assertThat(edges).hasSize(12);
    }

    @Property(tries = 4, seed = "1")
    void atAllEightCornersThreeBlocksTouchEachOtherAndShareAPoint(@ForAll("planets") Planet planet) {
        Set<Set<BlockPos>> corners = new HashSet<>();
        for (int face = 0; face < Planet.FACES; face++) {
            for (int corner = 0; corner < 4; corner++) {
                int dx = corner % 2 * 2 - 1;
                int dz = corner / 2 * 2 - 1;
                BlockPos a = new BlockPos(face, end(planet, dx, 0), 0, end(planet, dz, 0));
                BlockPos b = planet.wrap(a.plus(dx, 0, 0));
                BlockPos c = planet.wrap(a.plus(0, 0, dz));
                assertThat(planet.distanceSquared(b, c)).isOne();
                assertThat(corners(planet, a))
                        .filteredOn(corners(planet, b)::contains)
                        .filteredOn(corners(planet, c)::contains)
                        .hasSize(1);
                corners.add(Set.of(a, b, c));
            }
        }
        assertThat(corners).hasSize(8);
    }

    @Property(tries = 100, seed = "1")
    void nearEveryCornerWrappingUndoesUnfolding(@ForAll("planets") Planet planet, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int corner = 0; corner < 4 * Planet.FACES; corner++) {
            BlockPos tip = new BlockPos(
                    corner / 4, end(planet, corner % 2 * 2 - 1, 0), 0, end(planet, corner / 2 % 2 * 2 - 1, 0));
            int spread = random.nextBoolean() ? 4 : 400;
            Position a = planet.wrap(near(tip, spread, random));
            Position b = planet.wrap(near(tip, spread, random));
            Position back = planet.wrap(planet.unfold(a, b.block()));

            assertThat(back.block()).isEqualTo(a.block());
            assertThat(back.distanceTo(a)).isLessThan(1e-6);
            assertThat(Math.cos(back.yaw() - a.yaw())).isCloseTo(1, within(1e-6));
        }
    }

    @Property(tries = 3000, seed = "1")
    void distanceIsAMetricOverTheWholePlanet(@ForAll long seed) {
        Planet planet = Planet.ofRadius(1000);
        SplittableRandom random = new SplittableRandom(seed);
        BlockPos a = anywhere(planet, random);
        BlockPos b = anywhere(planet, random);
        BlockPos c = planet.wrap(b.plus(random.nextInt(-300, 300), 0, random.nextInt(-300, 300)));

        assertThat(planet.distanceSquared(a, b)).isEqualTo(planet.distanceSquared(b, a));
        assertThat(Math.sqrt((double) planet.distanceSquared(a, b)))
                .isLessThanOrEqualTo(Math.sqrt((double) planet.distanceSquared(a, c))
                        + Math.sqrt((double) planet.distanceSquared(c, b))
                        + 1e-9);
    }

    @Test
    void walkingStraightOnInAnyDirectionComesHomeOverFourFaces() {
        Planet planet = Planet.ofRadius(1000);
        for (int face = 0; face < Planet.FACES; face++) {
            for (int side = 0; side < 4; side++) {
                Position start =
                        Position.standingIn(new BlockPos(face, 100, 0, -37)).facing(side * (float) Math.PI / 2, 0);
                Position at = start;
                Set<Integer> faces = new HashSet<>();
                for (long walked = 0; walked < 4 * planet.faceSize(); walked += 8) {
                    at = planet.wrap(at.plus(8 * Math.cos(at.yaw()), 0, 8 * Math.sin(at.yaw())));
                    faces.add(at.block().face());
                }
                assertThat(at.block()).isEqualTo(start.block());
                assertThat(faces).hasSize(4);
            }
        }
    }

    @Property(tries = 200, seed = "1")
    void anyAddressWrapsOntoAFaceAndLiesAtItsHeightAboveTheRadius(
            @ForAll("planets") Planet planet, @ForAll long x, @ForAll long z) {
        BlockPos at = planet.wrap(new BlockPos(2, x % BlockPos.LIMIT, 100, z % BlockPos.LIMIT));
        Point point = planet.toSpace(at.face(), (double) at.x(), 100, (double) at.z());
        assertThat(planet.contains(at)).isTrue();
        assertThat(Math.sqrt(point.dot(point))).isCloseTo(planet.radius() + 100.0, within(1e-5));
    }

    @Test
    void theManualsTableOfEdgesIsTrue() throws IOException {
        Planet planet = Planet.ofRadius(1000);
        String manual = Files.readString(Path.of("../docs/planets.md"));
        for (int face = 0; face < Planet.FACES; face++) {
            StringBuilder row = new StringBuilder("| " + face + " |");
            for (Fold fold : planet.edges(face)) {
                long min = planet.faceMin();
                long a = (fold.turnX(min, min) + fold.shiftX() - min) / planet.faceSize();
                long b = (fold.turnZ(min, min) + fold.shiftZ() - min) / planet.faceSize();
                row.append(" %d: (%s, %s) |"
                        .formatted(fold.face(), formula(fold.turnX(1, 2), a), formula(fold.turnZ(1, 2), b)));
            }
            assertThat(manual).contains(row);
        }
    }

    /** An axis is 1 for a and 2 for b, and negative if it is reversed. */
    private static String formula(long axis, long sizes) {
        String name = Math.abs(axis) == 1 ? "a" : "b";
        if (sizes == 0) {
            return (axis < 0 ? "−" : "") + name;
        }
        return axis < 0 ? (sizes == 1 ? "" : sizes) + "S − " + name : name + (sizes < 0 ? " − S" : " + S");
    }

    private static long end(Planet planet, int direction, long otherwise) {
        return direction == 0 ? otherwise : direction > 0 ? planet.faceMax() : planet.faceMin();
    }

    private static List<Point> corners(Planet planet, BlockPos at) {
        List<Point> corners = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            corners.add(planet.toSpace(at.face(), (double) (at.x() + i % 2), 0, (double) (at.z() + (i >> 1))));
        }
        return corners;
    }

    private static Position near(BlockPos at, int spread, SplittableRandom random) {
        return Position.standingIn(at)
                .plus(random.nextDouble(-spread, spread), 0, random.nextDouble(-spread, spread))
                .facing((float) random.nextDouble(6), 0);
    }

    private static BlockPos anywhere(Planet planet, SplittableRandom random) {
        return new BlockPos(
                random.nextInt(Planet.FACES),
                random.nextLong(planet.faceMin(), planet.faceMax() + 1),
                0,
                random.nextLong(planet.faceMin(), planet.faceMax() + 1));
    }
}
