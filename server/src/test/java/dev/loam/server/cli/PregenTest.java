package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.server.TestServer;
import dev.loam.server.embed.StartException;
import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.PregenRoutes;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Progress;
import dev.loam.server.world.Bounds;
import dev.loam.server.world.Ticket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PregenTest {
    @TempDir
    Path data;

    @Test
    void pregenStoresEachChunkOnceAndLeavesEditsAlone() throws StartException {
        Cli loam = new Cli(data);
        // The flat world has one mixed chunk in each column, and discs of radius 2, 4 and 8 have 13, 49 and 197.
        assertThat(stored(loam, "--radius 64 --set world.generator=flat")).isEqualTo(13);

        try (TestServer server = new TestServer(data)) {
            loam.ok("block set 200 -1 0 water");
            server.restart();
            loam.ok("block set 100 -1 0 water");
            assertThat(stored(loam, "--radius 128")).isEqualTo(49 - 13 - 1);
            assertThat(loam.fails(2, "pregen --radius 1 --set world.seed=1")).contains("stopped world");
            server.close();

            assertThat(stored(loam, "--radius 256")).isEqualTo(197 - 49 - 1);
            assertThat(loam.ok("pregen --radius 256")).contains("197 columns", "0 new chunks");
            assertThat(stored(loam, "--radius 0 --x -9000 --z 9000")).isEqualTo(1);

            server.restart();
            assertThat(loam.ok("block get 100 -1 0")).isEqualTo("water");
            assertThat(loam.ok("block get 200 -1 0")).isEqualTo("water");
            assertThat(loam.ok("block get 201 -1 0")).isEqualTo("grass");
        }
    }

    @Test
    void tilesCoverTheDiscOnceInTheStoresOrderAndStopAtTheBorder() {
        ColumnPos centre = new ColumnPos(-(1L << 50) - 3, 21);
        PregenArea area = new PregenArea(centre, 30, Bounds.of(Geometry.plane(), 1L << 59));

        assertThat(area.tiles().stream()
                        .map(tile -> new Keys("main").chunk(tile.chunk(0)))
                        .toList())
                .isSortedAccordingTo(Arrays::compareUnsigned);
        assertThat(columns(area)).doesNotHaveDuplicates();
        assertThat(columns(area))
                .hasSameElementsAs(new Ticket(centre, "disc", "", 30, false, null).columns(Geometry.plane()));
        assertThat(columns(new PregenArea(new ColumnPos(0, 0), 30, Bounds.of(Geometry.plane(), 40))))
                .hasSize(4 * 4);
    }

    @Test
    void pregenWaitsOutABusyWorldAndSaysHowFarItCameWhenRefusedForGood() throws Exception {
        PregenArea area = new PregenArea(new ColumnPos(2, 4), 1, Bounds.of(Geometry.plane(), 1000));
        AtomicInteger calls = new AtomicInteger();
        Pregen.Target busyOnce = order -> {
            if (calls.incrementAndGet() == 1) {
                throw ApiException.unavailable("busy");
            }
            return new PregenRoutes.Stored(order.columns().size());
        };
        Pregen.Target broken = order -> {
            throw ApiException.conflict("no");
        };

        assertThat(Pregen.run(area, busyOnce, new Progress()).chunksStored()).isEqualTo(5);
        assertThatThrownBy(() -> Pregen.run(area, broken, new Progress())).hasMessageContaining("0 of 5 columns");
    }

    private static List<ColumnPos> columns(PregenArea area) {
        return area.tiles().stream()
                .flatMap(tile -> area.columnsOf(tile).stream())
                .toList();
    }

    private static int stored(Cli loam, String options) {
        return loam.json("pregen " + options).get("chunks_stored").getAsInt();
    }
}
