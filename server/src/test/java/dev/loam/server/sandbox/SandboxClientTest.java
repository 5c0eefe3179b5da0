package dev.loam.server.sandbox;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.TestServer;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sandbox as the Java client has it, over real sockets. */
class SandboxClientTest {
    @Test
    void aClientSeesWhichColumnsAreKeptAndTravelsIfItMay(@TempDir Path data) throws Exception {
        try (TestServer server = new TestServer(
                data, "world.generator=flat", "loading.distance=32", "worlds.space.world.generator=void")) {
            WorldClient ada = server.join("ada");
            BlockPos at = ada.position().block().plus(2, 0, 2);
            ColumnPos column = at.chunk().column();
            await(ada.setBlock(at, ada.world().blockId("chunk_loader")));
            until(() -> ada.data().of(column, "sandbox:loaders").isPresent());
            await(ada.request("sandbox:spawn", ByteString.EMPTY));
            until(() -> ada.data().ofWorld("sandbox:creatures").isPresent());
            ada.teleport(ada.position().plus(1000, 0, 0));
            until(() -> ada.data().of(column, "sandbox:loaders").isEmpty());

            WorldClient guest = server.connect(server.player("bob").token(server.token("bob", Set.of())));
            assertThat(travel(guest, "space").getDetail()).contains("teleport scope");
            assertThat(travel(ada, "nether").getDetail()).isEqualTo("the worlds are main, space");
            assertThat(travel(ada, "space").getStatus()).isEqualTo(EditResult.Status.COMMITTED);
            until(() -> ada.welcome().getWorld().getName().equals("space"));
        }
    }

    @Test
    void aLinkedLoaderKeepsItsColumnInAnotherWorldUntilItIsBroken(@TempDir Path data) throws Exception {
        try (TestServer server = new TestServer(
                data,
                "world.generator=flat",
                "loading.distance=32",
                "worlds.space.world.generator=islands",
                "spawn.keep_loaded=false",
                "loading.cache_time=0")) {
            WorldClient ada = server.join("ada");
            BlockPos at = new BlockPos(2, 0, 2);
            ByteString link = ByteString.copyFromUtf8("space 2 0 2");
            Callable<Boolean> kept = () -> await(server.server().call("space", world -> world.isLoaded(at.chunk())));
            await(ada.setBlock(at, ada.world().blockId("chunk_loader")));

            assertThat(await(server.join("bob").request("sandbox:link", link)).getDetail())
                    .contains("you have no chunk loader");
            WorldClient eve = server.connect(server.player("eve").token(server.token("eve", Set.of(Scope.EDIT))));
            assertThat(await(eve.request("sandbox:link", link)).getDetail()).contains("teleport scope");
            assertThat(kept.call()).isFalse();
            await(ada.request("sandbox:link", link));
            until(kept);
            await(ada.setBlock(at, 0));
            until(() -> !kept.call());
        }
    }

    private static EditResult travel(WorldClient player, String world) {
        return await(player.request("sandbox:travel", ByteString.copyFromUtf8(world)));
    }
}
