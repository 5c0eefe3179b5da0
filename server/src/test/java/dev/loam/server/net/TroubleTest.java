package dev.loam.server.net;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.BlockEdit;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.TestServer;
import dev.loam.server.Wire;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What players see when the server has a bad day. */
class TroubleTest {
    private static final int STORE_BYTES = 8 << 20;

    @TempDir
    Path data;

    @Test
    void aDamagedChunkIsReportedOnceAndKeptAsItIsWhileThePlayGoesOn() throws Exception {
        BlockPos damaged = new BlockPos(1000, 5, 0);
        BlockPos beside = damaged.plus(32, 0, 0);
        byte[] key = new Keys("main").chunk(damaged.chunk());
        byte[] junk = {1, 2, 3, 4, 5, 6, 7};
        new Scene(data).close();
        try (DataFolder folder = DataFolder.open(data, STORE_BYTES)) {
            folder.store().write(List.of(new Write(Table.CHUNK, key, junk)));
        }

        try (Scene scene = new Scene(data, "loading.cache_size=0")) {
            for (String name : List.of("ada", "bob")) {
                WorldClient visitor =
                        scene.server.connect(scene.server.player(name).start(Position.standingIn(damaged)));
                await(visitor.wholeView());
                assertThat(visitor.world().isUnavailable(damaged.chunk())).isTrue();
                assertThat(await(visitor.edit(List.of(BlockEdit.set(beside, 1), BlockEdit.set(damaged, 1))))
                                .getStatus())
                        .isEqualTo(EditResult.Status.CHUNK_UNAVAILABLE);
                assertThat(visitor.world().block(beside)).hasValue(0);
                assertThat(await(visitor.setBlock(beside, 0)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
                visitor.close();
                Scene.until(
                        () -> !await(scene.server.admin().players()).toString().contains(name));
                long tick = scene.server.status().ticks();
                Scene.until(() -> scene.server.status().ticks() > tick + 2);
            }
            assertThat(scene.log.take()).singleElement().asString().contains("damaged", "loam check");
        }

        try (DataFolder folder = DataFolder.open(data, STORE_BYTES)) {
            assertThat(folder.store().read(Table.CHUNK, List.of(key))).containsExactly(junk);
        }
    }

    @Test
    void stoppingUnderLoadKeepsWhatWasAcknowledgedAndTellsEverybodyWhy() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=flat", "loading.distance=96");
                Wire stranger = new Wire(server)) {
            Map<BlockPos, EditResult.Status> answers = new ConcurrentHashMap<>();
            List<WorldClient> builders = new ArrayList<>();
            for (int y = 0; y < 4; y++) {
                builders.add(server.join("builder-" + y));
            }
            WorldClient stalled = server.join("stalled");
            stalled.setReading(false);
            for (int y = 0; y < builders.size(); y++) {
                for (int z = -20; z < 20; z++) {
                    layRow(builders.get(y), new BlockPos(-30, y, z), answers);
                }
            }
            Scene.until(() -> answers.size() > 500);

            server.server().close();

            assertThat(server.server().stopped()).isCompletedWithValue(true);
            for (WorldClient builder : builders) {
                assertThat(await(builder.disconnected()).reason()).isEqualTo(Disconnect.Reason.SERVER_STOPPING);
            }
            assertThat(stranger.until(ServerMessage::hasDisconnect)
                            .getDisconnect()
                            .getReason())
                    .isEqualTo(Disconnect.Reason.SERVER_STOPPING);
            server.restart();
            WorldClient back = server.join("builder-0");
            answers.forEach((at, status) ->
                    assertThat(back.world().block(at)).hasValue(status == EditResult.Status.COMMITTED ? 1 : 0));
        }
    }

    /** Each answer sends the next edit, so that some are always on their way. */
    private static void layRow(WorldClient builder, BlockPos at, Map<BlockPos, EditResult.Status> answers) {
        var unused = builder.setBlock(at, 1).thenAccept(result -> {
            answers.put(at, result.getStatus());
            if (at.x() < 30) {
                layRow(builder, at.plus(1, 0, 0), answers);
            }
        });
    }
}
