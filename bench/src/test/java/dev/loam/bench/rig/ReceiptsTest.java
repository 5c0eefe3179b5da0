package dev.loam.bench.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
    private static final Terrain FLAT = Terrain.generated("flat");

    private record Given(String place, List<Section> sections) implements Piece {}

    private final Receipts receipts = new Receipts();

    @Test
    void eachCopyOfANonEmptySectionCountsAndAirDoesNot() {
        List<Section> sections = List.of(new Section(0, -1, 0, Section.VOLUME), new Section(0, 0, 0, 0));
        receipts.add(new Given("a", sections));
        receipts.add(new Given("a", sections));
        assertThat(receipts.count(FLAT)).isEqualTo(new Receipts.Totals(2 * Section.VOLUME, 0, 2, 1));
    }

    @Test
    void terrainOtherThanWhatTheServerWasGivenFailsTheCase() {
        receipts.add(new Given("a", List.of(new Section(0, 0, 0, 1))));
        assertThatThrownBy(() -> receipts.count(FLAT))
                .isInstanceOf(BenchFailure.class)
                .hasMessageContaining("differs");
    }
}
