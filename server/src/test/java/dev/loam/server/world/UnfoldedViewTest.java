package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Planet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Views and tickets on a small planet, against measuring the distance to every chunk that it has. */
class UnfoldedViewTest {
    private static final HeightRange HEIGHTS = new HeightRange(-1, 0);
    private static final View.Radii RADII = new View.Radii(4, 6);

    /** At the higher levels pages overhang their faces, and a view reaches the far side. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void roundEveryCornerAViewHoldsWhatIsNearAndRanksItNearestFirst(int level) {
        Planet planet = Planet.ofRadius(1000);
        List<ChunkPos> all = chunksOf(planet, level);
        SplittableRandom random = new SplittableRandom(level);
        View view = View.empty(HEIGHTS, planet);
        Set<ChunkPos> expected = new HashSet<>();
        for (ChunkPos corner : corners(planet)) {
            for (int step = 0; step < 4; step++) {
                ChunkPos center =
                        planet.wrap(corner.atLevel(level).plus(random.nextInt(-4, 5), 0, random.nextInt(-4, 5)));
                view = view.moveTo(center, RADII, Heading.NONE);
                expected.removeIf(chunk -> planet.distanceSquared(chunk, center) > 36);
                all.stream()
                        .filter(chunk -> planet.distanceSquared(chunk, center) <= 16)
                        .forEach(expected::add);

                List<ChunkPos> ranked = inOrder(view);
                assertThat(Set.copyOf(ranked)).isEqualTo(expected);
                assertThat(ranked.stream()
                                .map(chunk -> planet.distanceSquared(chunk, center))
                                .toList())
                        .isSorted();
            }
        }
    }

    @Test
    void aTicketHoldsEachColumnWithinItsRadiusOnce() {
        Planet planet = Planet.ofRadius(500);
        List<ChunkPos> all = chunksOf(planet, 0);
        for (ChunkPos corner : corners(planet)) {
            for (int radius : new int[] {0, 5, 40}) {
                ChunkPos center = planet.wrap(corner.plus(2, 0, -1));
                Ticket ticket = new Ticket(center.column(), "ann", "", radius, false, null);
                Set<ColumnPos> near = all.stream()
                        .map(ChunkPos::column)
                        .filter(column -> ticket.covers(column, planet))
                        .collect(Collectors.toSet());
                assertThat(ticket.columns(planet)).hasSameSizeAs(near);
                assertThat(new HashSet<>(ticket.columns(planet))).isEqualTo(near);
            }
        }
    }

    private static List<ChunkPos> inOrder(View view) {
        long[] left = new long[view.cells()];
        int count = 0;
        for (int cell = 0; cell < left.length; cell++) {
            left[cell] = view.held(cell);
            count += Long.bitCount(left[cell]);
        }
        List<ChunkPos> ranked = new ArrayList<>();
        for (int rank = 0; ranked.size() < count; rank++) {
            rank = view.nextRank(rank, left);
            PagePos page = view.pageAt(view.cellAtRank(rank));
            left[view.cellOf(page)] &= ~(1L << view.slotAtRank(rank));
            ranked.add(page.chunk(view.slotAtRank(rank)));
        }
        return ranked;
    }

    private static List<ChunkPos> corners(Planet planet) {
        long[] ends = {planet.faceMin() >> ChunkPos.SHIFT, planet.faceMax() >> ChunkPos.SHIFT};
        List<ChunkPos> corners = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            corners.add(new ChunkPos(4 + i / 4, ends[i % 2], 0, ends[i / 2 % 2]));
        }
        return corners;
    }

    private static List<ChunkPos> chunksOf(Planet planet, int level) {
        List<ChunkPos> chunks = new ArrayList<>();
        long first = planet.faceMin() >> (ChunkPos.SHIFT + level);
        long side = planet.faceSize() >> (ChunkPos.SHIFT + level);
        for (int face = 0; face < Planet.FACES; face++) {
            for (long i = 0; i < side * side * 2; i++) {
                chunks.add(new ChunkPos(face, first + i % side, i / (side * side) - 1, first + i / side % side, level));
            }
        }
        return chunks;
    }
}
