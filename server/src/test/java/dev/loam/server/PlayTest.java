package dev.loam.server;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import io.micrometer.core.instrument.Counter;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main job, over real sockets and RocksDB. */
class PlayTest {
    /** Five columns of 24 layers. */
    private static final int SPAWN_CHUNKS = 120;

    @TempDir
    Path data;

    @Test
    void anEditAndItsPlayerAreThereAfterARestart() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=flat")) {
            WorldClient ada = server.join("ada");
            assertThat(ada.world().heldCount()).isEqualTo(2109);
            BlockPos at = new BlockPos(-3, 2, 5);
            int stone = ada.world().blockId("stone");
            Position left = ada.position().plus(3.25, 0, -1).facing(1, 0.5f);
            ada.move(left);

            assertThat(await(ada.setBlock(at, stone)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
            assertThat(ada.world().block(at)).hasValue(stone);
            server.restart();

            WorldClient back = server.join("ada");
            assertThat(back.world().block(at)).hasValue(stone);
            assertThat(back.position()).isEqualTo(left);
        }
    }

    @Test
    void theChunkCountReturnsToIdleAfterFliersLeave() throws Exception {
        try (TestServer server = new TestServer(data, "loading.distance=96", "loading.cache_time=100ms")) {
            until(() -> server.status().residentChunks() == SPAWN_CHUNKS);
            for (int bot = 0; bot < 3; bot++) {
                WorldClient flier = server.join("flier" + bot);
                for (int leg = 0; leg < 5; leg++) {
                    flier.move(flier.position().plus(40, 0, 30 * (bot - 1)));
                    await(flier.wholeView());
                }
                until(() -> server.status().residentChunks() > SPAWN_CHUNKS);
                flier.close();
            }
            until(() -> server.status().players() == 0 && server.status().residentChunks() == SPAWN_CHUNKS);
        }
    }

    @Test
    void anEditMadeOnArrivalInNewTerrainIsSeenByBothAndKept() throws Exception {
        Position far = Position.standingIn(new BlockPos(1_000_000_000_000_000L, 10, -1_000_000_000_000_000L));
        BlockPos at = far.block().plus(-1, 3, 2);
        try (TestServer server = new TestServer(data, "loading.distance=128", "spawn.keep_loaded=false")) {
            WorldClient ada = server.connect(server.player("ada").start(far));
            int dirt = ada.world().blockId("dirt");
            CompletableFuture<EditResult> edit = ada.setBlock(at, dirt);
            WorldClient bob = server.connect(server.player("bob").start(far));

            assertThat(await(edit).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
            await(ada.wholeView());
            await(bob.wholeView());
            until(() -> bob.world().revision(at.chunk()).orElse(0) == 1);
            assertThat(ada.world().block(at)).hasValue(dirt);
            assertThat(bob.world().block(at)).hasValue(dirt);
            assertThat(count(server, "loam.chunk.loads")).isEqualTo(ada.world().heldCount());

            server.restart();
            assertThat(server.join("bob").world().block(at)).hasValue(dirt);
        }
    }

    @Test
    void crossingABorderOverAndOverLeavesNoHole() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=flat", "loading.cache_size=0")) {
            WorldClient ada = server.join("ada");
            Position home = ada.position();
            for (int crossing = 0; crossing < 100; crossing++) {
                ada.move(home.plus(crossing % 2 == 0 ? -1 : 0, 0, 0));
            }
            ada.teleport(home.plus(5000, 0, 0));
            await(ada.wholeView());
            ada.teleport(home);
            await(ada.wholeView());

            assertThat(ada.world().missing(home.block().chunk(), 8)).isZero();
            assertThat(ada.world().heldCount()).isEqualTo(2109);
        }
    }

    @Test
    void theGroundStaysEditableAfterATeleportAndEveryTimeOut() throws Exception {
        String[] impatient = {
            "world.generator=flat",
            "loading.cache_time=100ms",
            "saving.snapshot_delay=100ms",
            "network.login_timeout=2s",
            "network.idle_timeout=2s"
        };
        try (TestServer server = new TestServer(data, impatient)) {
            WorldClient ada = server.join("ada");
            ada.teleport(ada.position().plus(-9000, 0, 9000));
            await(ada.wholeView());
            long arrivedInTick = server.status().ticks();
            until(() -> server.status().ticks() > arrivedInTick + 65);

            BlockPos ground = ada.position().block().plus(0, -1, 0);
            assertThat(await(server.admin().why(ground.chunk())).players()).containsExactly("ada");
            assertThat(await(ada.setBlock(ground, 0)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
        }
    }

    @Test
    void aPlayerWhoEditsLeavesAndReturnsNeverSeesAnOlderBlock() throws Exception {
        try (TestServer server = new TestServer(
                data,
                "world.generator=flat",
                "loading.distance=32",
                "loading.cache_size=0",
                "spawn.keep_loaded=false",
                "saving.snapshot_delay=100ms")) {
            BlockPos at = new BlockPos(1, 1, 1);
            int latest = 0;
            for (int ticksAway = 0; ticksAway < 7; ticksAway++) {
                WorldClient ada = server.join("ada");
                assertThat(ada.world().block(at)).hasValue(latest);
                latest = 1 + ticksAway % 3;
                assertThat(await(ada.setBlock(at, latest)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
                ada.close();
                long returnInTick = server.status().ticks() + ticksAway;
                until(() -> server.status().ticks() >= returnInTick);
            }
        }
    }

    @Test
    void aClientShortensAndLengthensItsViewWhilePlaying() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=flat")) {
            WorldClient ada = server.connect(server.player("ada").viewDistance(64));
            await(ada.wholeView());
            assertThat(ada.world().heldCount()).isEqualTo(33);

            ada.setViewDistance(10_000);
            await(ada.wholeView());
            assertThat(ada.world().heldCount()).isEqualTo(2109);

            ada.setViewDistance(64);
            await(ada.wholeView());
            assertThat(ada.viewDistance().getUnloadRadius()).isEqualTo(4);
            assertThat(ada.world().heldCount()).isEqualTo(257);
        }
    }

    @Test
    void playersSeeEachOtherComeMoveAndGo() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=flat", "loading.distance=32")) {
            WorldClient ada = server.join("ada");
            WorldClient bob = server.join("bob");
            int bobsId = bob.welcome().getPlayerId();
            until(() -> ada.players().containsKey(bobsId));
            assertThat(ada.players().get(bobsId).name()).isEqualTo("bob");

            Position stop = bob.position().plus(-20.25, 1.5, 7);
            bob.move(stop);
            until(() -> ada.players().get(bobsId).position().equals(stop));

            bob.close();
            until(() -> ada.players().isEmpty());
        }
    }

    private static double count(TestServer server, String meter) {
        return server.server().meters().get(meter).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }
}
