package dev.loam.server;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients on hills. {@link WorldClient#wholeView} counts the chunks itself. */
class PlanetWalkTest {
    private static final int STRIDE = 128;

    @TempDir
    Path data;

    @Test
    void clientsGoRoundThePlanetEachWayFromACornerAndMeetThereAgain() throws Exception {
        Planet planet = Planet.ofRadius(1000);
        BlockPos corner = new BlockPos(0, planet.faceMax(), 40, planet.faceMin());
        try (TestServer server = new TestServer(
                data, "world.shape=planet", "world.radius=1000", "loading.distance=96", "rules.fly_speed=100000")) {
            List<WorldClient> clients = new ArrayList<>();
            for (int quarter = 0; quarter < 4; quarter++) {
                Position start = Position.standingIn(corner).facing(quarter * (float) Math.PI / 2, 0);
                clients.add(server.connect(server.player("p" + quarter).start(start)));
            }
            for (long walked = 0; walked < 4 * planet.faceSize(); walked += STRIDE) {
                for (WorldClient client : clients) {
                    Position at = client.position();
                    client.move(at.plus(STRIDE * Math.cos(at.yaw()), 0, STRIDE * Math.sin(at.yaw())));
                }
                clients.forEach(client -> await(client.wholeView()));
            }

            WorldClient first = clients.get(0);
            assertThat(clients).allMatch(client -> client.position().block().equals(corner));
            assertThat(first.world().heldChunks().stream().map(ChunkPos::face).distinct())
                    .containsOnly(0, 1, 4);
            first.move(first.position().plus(3, 0, 0));
            int id = first.welcome().getPlayerId();
            TestServer.until(() -> {
                var seen = clients.get(1).players().get(id);
                return seen != null && seen.position().block().equals(planet.wrap(corner.plus(3, 0, 0)));
            });
        }
    }
}
