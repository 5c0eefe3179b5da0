package dev.loam.server;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main job, over real sockets and RocksDB. */
class PlayTest {
    @TempDir
    Path data;

    @Test
    void anEditAndItsPlayerAreThereAfterARestart() throws Exception {
        try (TestServer server = new TestServer(data, "world.generator=flat")) {
            WorldClient ada = server.join("ada");
            assertThat(ada.world().heldCount()).isEqualTo(2109);
            BlockPos at = new BlockPos(-3, 2, 5);
            int sand = ada.world().blockId("sand");
            Position left = ada.position().plus(3.25, 0, -1).facing(1, 0.5f);
            ada.move(left);

            assertThat(await(ada.setBlock(at, sand)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
            assertThat(ada.world().block(at)).hasValue(sand);
            server.restart();

            WorldClient back = server.join("ada");
            assertThat(back.world().block(at)).hasValue(sand);
            assertThat(back.position()).isEqualTo(left);
        }
    }
}
