package dev.loam.sim.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.client.BlockEdit;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.WorldInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
    private static final BlockPos ORIGIN = new BlockPos(0, 0, 0);
    private static final String TEXT = "loam-ledger-1 main 0,0,0 27;\nsent 1 1,2,3=1,2 -4,5,6=1;\nacked 1;\n";
    private static final String ENTRY = "1 ACKED 1,2,3=1,2 -4,5,6=1";

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 20, 48, 1000})
    void aPlotsCellsAreDistinctWithinReachAndInsideTheWorld(int reach) {
        WorldInfo world = WorldInfo.newBuilder().setMinY(-64).setMaxY(63).build();
        Site site = Site.around(new BlockPos(-1000, 60, 7), world, reach);
        BlockPos center = site.center(13);
        List<BlockPos> cells = IntStream.range(0, site.cellsPerPlot())
                .mapToObj(number -> site.cell(center, number))
                .distinct()
                .filter(cell -> cell.distanceSquared(center) <= (long) reach * reach && cell.y() <= 63)
                .filter(cell -> site.centerOf(cell).equals(center))
                .toList();
        assertThat(cells.size()).isEqualTo(site.cellsPerPlot());
    }

    @Test
    void noTwoPlotsShareAPlace() {
        assertThat(IntStream.range(0, 1000).mapToObj(new Site(ORIGIN, 27)::center))
                .doesNotHaveDuplicates();
    }

    @Test
    void aLedgerReadsTheSameAsAnEditorSavesIt() throws IOException {
        String saved =
                "\uFEFF" + TEXT.replace("\n", " \r\n\r\n").replace(" ", " \t").strip();
        assertThat(entries(write(saved))).containsExactly(ENTRY);
    }

    @Test
    void aRoundCarriesOnAfterOneThatWasKilledInMidLine() throws IOException {
        Path file = write(TEXT + "sent 2 7,7,7=1,");
        try (Ledger ledger = Ledger.append(file, "main")) {
            assertThat(ledger.siteOr(new Site(ORIGIN.plus(9, 9, 9), 1))).isEqualTo(new Site(ORIGIN, 27));
            assertThat(ledger.cellsUsed(ORIGIN)).isEqualTo(3);
            long id = ledger.sent(Batch.of(List.of(BlockEdit.set(ORIGIN, 2), BlockEdit.set(ORIGIN.plus(1, 0, 0), 1))));
            ledger.answered(id, EditResult.Status.RATE_LIMITED);
        }
        assertThat(entries(file)).containsExactly(ENTRY, "2 REFUSED 0,0,0=2,1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"acked 2;", "sent 1 0,0,0=1;", "sent 2 0,0=1;", "sent 2;", "sent 2 0,0,0=1\nacked 2;"})
    void aDamagedLineIsNamedAndNeverSkipped(String line) {
        assertThatThrownBy(() -> entries(write(TEXT + line))).hasMessageContaining("line 4 of the ledger");
    }

    private Path write(String text) throws IOException {
        return Files.writeString(dir.resolve("ledger"), text);
    }

    private static List<String> entries(Path file) throws IOException {
        return LedgerReader.byPlot(file, "main").get(ORIGIN).stream()
                .map(entry -> entry.id() + " " + entry.fate() + " " + entry.batch())
                .toList();
    }
}
