package dev.loam.server.process;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.protobuf.ByteString;
import dev.loam.client.ClientOptions;
import dev.loam.client.LocalWorld;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Fog;
import dev.loam.protocol.v1.Ring;
import dev.loam.server.TestServer;
import dev.loam.server.api.Generator;
import dev.loam.server.fixture.TestModule;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Far terrain and fog, over real sockets and RocksDB. */
class FarTerrainTest {
    private static final int HORIZON = 4096;
    private static final BlockPos HOME = new BlockPos(0, 0, 0);

    /** In the air, and from {@link #HOME} one in each ring. */
    private static final List<BlockPos> SITES = IntStream.of(400, -800, 1600, -3200)
            .mapToObj(x -> new BlockPos(x, 40, 5))
            .toList();

    private static final String[] LOW_FLAT = {"world.generator=flat", "world.min_y=-64", "world.max_y=63"};

    @TempDir
    Path dir;

    @Test
    void aHorizonOfHillsTakesAtMostFourTimesTheBytesOfTheViewAndNoneOnceItIsCached() throws Exception {
        TestServer server = new TestServer(dir.resolve("data"), "world.seed=1");
        try (server) {
            JsonObject near = passed("join --bots 1");
            JsonObject far = passed("join --bots 1 --horizon 4096 --cache " + dir.resolve("cache"));
            JsonObject again = passed("join --bots 1 --horizon 4096 --cache " + dir.resolve("cache"));

            assertThat(count(near, "tiles_received")).isZero();
            assertThat(count(far, "tiles_received")).isGreaterThan(2000).isEqualTo(count(again, "tiles_received"));
            assertThat(count(far, "bytes_received")).isLessThan(4 * count(near, "bytes_received"));
            assertThat(count(again, "bytes_received") * 20).isLessThan(count(far, "bytes_received"));
        }
    }

    @Test
    void botsThatFlyAndTeleportFindNoGapAndLeaveNoTileInMemory() throws Exception {
        try (TestServer server = new TestServer(
                dir.resolve("data"), "world.generator=flat", "loading.cache_time=0", "loading.distance=96")) {
            JsonObject report = passed("fly=1,teleport=1 --speed 95 --seconds 2 --horizon 4096");

            assertThat(count(report, "horizons_checked")).isGreaterThanOrEqualTo(2);
            assertThat(server.metric("loam.tile.loads")).isPositive();
            until(() -> server.metric("loam.tiles.resident") + server.metric("loam.tiles.resident.bytes") == 0);
        }
    }

    /** They start at a corner, and the coarse rings go all the way round. */
    @Test
    @Tag("system")
    void botsFindNoGapOverTheEdgesOfASmallPlanet() throws Exception {
        TestServer server = new TestServer(
                dir.resolve("data"),
                "world.shape=planet",
                "world.radius=1000",
                "world.generator=flat",
                "loading.distance=96");
        try (server) {
            JsonObject report = passed("fly=2,teleport=1 --origin 1000,1000 --speed 95 --seconds 1.5 --horizon 4096");

            assertThat(count(report, "horizons_checked")).isGreaterThanOrEqualTo(3);
        }
    }

    @Test
    void anEditReachesAWatcherAtEachLevelAndIsThereAfterARestart() throws Exception {
        try (TestServer server = new TestServer(dir, LOW_FLAT)) {
            LocalWorld watcher = watch(server.player("ann")).world();
            assertThat(SITES).allMatch(site -> seen(watcher, site).equals("air"));
            assertThat(SITES.stream()
                            .map(site -> watcher.finestAt(site).orElseThrow().level()))
                    .containsExactly(1, 2, 3, 4);

            build(server.player("bob"), "stone");
            until(() -> SITES.stream().allMatch(site -> seen(watcher, site).equals("stone")));
            build(server.player("bob"), "dirt");
            server.restart();

            assertSeen(server, "dirt");
        }
    }

    /** Nobody has a horizon, so the server dies with the edits in its journal and in no tile. */
    @Test
    @Tag("system")
    void anEditIsInItsTilesAfterACrash() throws Exception {
        try (ServerProcess server = new ServerProcess(dir, LOW_FLAT)) {
            server.start(dir.resolve("data"));
            build(server.player("bob"), "stone");
            server.kill();
        }
        try (TestServer server = new TestServer(dir.resolve("data"), LOW_FLAT)) {
            assertSeen(server, "stone");
        }
    }

    @Test
    void aClientChangesItsHorizonWithinTheServersLimit() throws Exception {
        try (TestServer server = new TestServer(dir, "world.generator=void", "far.max_horizon=1500")) {
            WorldClient ann = watch(server.player("ann"));
            assertThat(ann.viewDistance().getRingsList())
                    .map(Ring::getLoadRadius)
                    .containsExactly(8, 8, 6);
            assertThat(ann.rendering().getDistance()).isEqualTo(1500);

            ann.setViewDistance(64, 300);
            await(ann.wholeView());
            assertThat(ann.viewDistance().getRingsList())
                    .map(Ring::getLoadRadius)
                    .containsExactly(5);
            assertThat(ann.world().heldChunks()).allMatch(held -> held.level() <= 1);
            assertThat(ann.world().shownOctants(new ChunkPos(0, 4, 0, 0, 1))).isEqualTo(0xFF);
            assertThat(ann.world().shownOctants(new ChunkPos(0, 0, 0, 0, 1))).isZero();

            ann.setViewDistance(64, 0);
            until(() -> ann.world().heldChunks().stream().allMatch(held -> held.level() == 0));
            assertThat(ann.rendering().getDistance()).isEqualTo(64);
        }
    }

    @Test
    void aGamesGeneratorThatCannotScaleHasAHorizonAndTheGameChangesTheFog() throws Exception {
        TestModule game = new TestModule(setup -> {
            setup.generator("steps", seed -> new Steps());
            setup.onRequest(
                    "storm",
                    (world, player, payload) -> world.setRendering(
                            world.rendering().withDistance(900).withFog(10, 200, 0x202028)));
        });
        String[] settings = {
            "world.generator=steps", "world.min_y=-32", "world.max_y=63", "fog.enabled=false", "fog.color=102030"
        };
        try (TestServer server = new TestServer(dir, List.of(() -> game), settings)) {
            WorldClient ann = watch(server.player("ann"));
            for (BlockPos site : SITES) {
                BlockPos top = site.plus(0, Steps.height(site.x()) - 1 - site.y(), 0);
                assertThat(List.of(seen(ann.world(), top), seen(ann.world(), top.plus(0, 1, 0))))
                        .containsExactly("stone", "air");
            }
            assertThat(ann.rendering().getFog()).isEqualTo(fog(false, 2048, 4096, 0x102030));

            await(ann.request("storm", ByteString.EMPTY));

            until(() -> ann.rendering().getDistance() == 900);
            assertThat(ann.rendering().getFog()).isEqualTo(fog(true, 10, 200, 0x202028));
            WorldClient shortSighted = server.connect(server.player("bob").viewDistance(32));
            assertThat(shortSighted.rendering().getFog()).isEqualTo(fog(true, 1, 32, 0x202028));
        }
    }

    /** Stone, which is higher east of the origin, and which fails along one line. */
    private static final class Steps implements Generator {
        static int height(long x) {
            return x < 0 ? 0 : 48;
        }

        @Override
        public int version() {
            return 1;
        }

        @Override
        public BlockPos spawn() {
            return HOME;
        }

        @Override
        public int generate(ChunkPos chunk, char[] voxels) {
            if (chunk.z() == 12) {
                throw new IllegalStateException("a fault that only tiles meet");
            }
            long layers = height(chunk.x()) - chunk.origin().y();
            if (layers <= 0 || layers >= ChunkPos.SIZE) {
                return layers > 0 ? 1 : 0;
            }
            Arrays.fill(voxels, (char) 0);
            Arrays.fill(voxels, 0, (int) layers * ChunkPos.AREA, (char) 1);
            return FILLED;
        }
    }

    private static Fog fog(boolean enabled, int start, int end, int color) {
        return Fog.newBuilder()
                .setEnabled(enabled)
                .setStart(start)
                .setEnd(end)
                .setColor(color)
                .build();
    }

    private JsonObject passed(String arguments) {
        JsonObject report = new Bots(dir.resolve("bots")).run(dir.resolve("data"), arguments + " --grace 60");
        assertThat(report.get("passed").getAsBoolean())
                .as("%s", report.get("problems"))
                .isTrue();
        return report;
    }

    private static long count(JsonObject report, String key) {
        return report.get(key).getAsLong();
    }

    private static void assertSeen(TestServer server, String block) {
        LocalWorld world = watch(server.player("cy")).world();
        assertThat(SITES).map(site -> seen(world, site)).containsOnly(block);
        assertThat(SITES).map(site -> seen(world, site.plus(0, 0, -16))).containsOnly("air");
        assertThat(SITES).map(site -> seen(world, site.plus(0, -41, 0))).containsOnly("grass");
    }

    private static WorldClient watch(ClientOptions options) {
        WorldClient client =
                await(options.horizon(HORIZON).start(Position.standingIn(HOME)).connect());
        await(client.wholeView());
        return client;
    }

    private static void build(ClientOptions options, String block) {
        try (WorldClient bob = await(options.viewDistance(32).connect())) {
            for (BlockPos site : SITES) {
                bob.teleport(Position.standingIn(site.plus(0, 2, 0)));
                assertThat(await(bob.setBlock(site, bob.world().blockId(block))).getStatus())
                        .isEqualTo(EditResult.Status.COMMITTED);
            }
        }
    }

    private static String seen(LocalWorld world, BlockPos at) {
        return world.info().getBlocks(world.seenBlock(at).orElseThrow());
    }
}
