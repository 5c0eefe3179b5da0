package dev.loam.server.ops.map;

import static dev.loam.server.ops.map.Palette.colourOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.ops.ApiException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class PaintingTest {
    @Test
    void aBlockOfAnotherGameGetsTheColourOfItsKind() {
        assertThat(colourOf("default:water_source")).isEqualTo(Palette.WATER);
        assertThat(colourOf("minecraft:cave_air")).isEqualTo(Palette.CLEAR);
        assertThat(colourOf("default:dirt_with_grass")).isEqualTo(colourOf("grass"));
        assertThat(colourOf("flowers:waterlily_waving")).isEqualTo(colourOf("grass"));
        assertThat(colourOf("default:jungleleaves")).isEqualTo(colourOf("leaves"));
        assertThat(colourOf("stairs:stair_cobble")).isEqualTo(colourOf("stone"));
        assertThat(List.of(colourOf("chair"), colourOf("名前"), colourOf("air"), colourOf("stone"), colourOf("grass")))
                .doesNotHaveDuplicates();
    }

    @Test
    void noTileReadsMoreThan256Columns() {
        for (int level = 0; level <= Tile.MAX_LEVEL; level++) {
            int span = 4 << level;
            assertThat(new Tile(null, level, -1, 1).columns(WorldInfo.getDefaultInstance()))
                    .hasSize(Math.min(span * span, 256))
                    .doesNotHaveDuplicates()
                    .allMatch(at -> Math.floorDiv(at.x(), span) == -1 && Math.floorDiv(at.z(), span) == 1);
        }
    }

    @Test
    void theCacheDropsWhatIsOldest() {
        TileCache cache = new TileCache(25_000);
        for (int i = 0; i < 3; i++) {
            cache.put(key(i), new byte[10_000]);
        }
        assertThat(cache.get(key(0))).isNull();
        assertThat(cache.get(key(1))).isNotNull();
        assertThat(cache.get(key(2))).isNotNull();
    }

    @Test
    void aFullLaneRefusesAtOnceAndClosingItAnswersAllWhoWait() {
        List<String> refusals = new CopyOnWriteArrayList<>();
        int callers = 1 + PaintLane.MAX_WAITING + 1;
        try (PaintLane lane = new PaintLane()) {
            for (int i = 0; i < callers; i++) {
                new Thread(() -> refusals.add(refusalOfEndlessJob(lane))).start();
            }
            await().until(() -> !refusals.isEmpty());
            assertThat(refusals).containsExactly("6 tiles are waiting already");
        }
        await().until(() -> refusals.size() == callers);
        assertThat(refusals.subList(1, callers)).containsOnly("the server is stopping");
    }

    private static String refusalOfEndlessJob(PaintLane lane) {
        try {
            return lane.run(() -> {
                new CountDownLatch(1).await();
                return "done";
            });
        } catch (ApiException e) {
            return e.getMessage();
        }
    }

    private static TileCache.Key key(int x) {
        return new TileCache.Key("main", new Tile(null, 0, x, 0), 0);
    }
}
