package dev.loam.server;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.LocalWorld;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.server.world.BlockEdit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients on planets. {@link WorldClient#wholeView} counts the chunks itself. */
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

    @ParameterizedTest
    @Tag("system")
    @ValueSource(longs = {1000, 6_400_000})
    void theHorizonGoesOverEdgesAndShowsEditsOnTheFacesBeyond(long radius) throws Exception {
        Planet planet = Planet.ofRadius(radius);
        BlockPos home = new BlockPos(2, planet.faceMax() - 50, 0, planet.faceMax() - 50);
        List<BlockPos> sites = IntStream.of(400, 800, 1500, 2800)
                .boxed()
                .flatMap(far -> Stream.of(home.plus(far, 40, -9), home.plus(-9, 40, far)))
                .map(planet::wrap)
                .toList();
        try (TestServer server = new TestServer(
                data,
                "world.shape=planet",
                "world.radius=" + radius,
                "world.generator=flat",
                "world.min_y=-32",
                "world.max_y=63")) {
            WorldClient ann = server.connect(server.player("ann").horizon(4096).start(Position.standingIn(home)));
            await(ann.wholeView());
            LocalWorld world = ann.world();
            assertThat(sites)
                    .allMatch(site ->
                            site.face() != home.face() && world.seenBlock(site).orElseThrow() == 0);
            assertThat(sites)
                    .map(site -> world.finestAt(site).orElseThrow().level())
                    .contains(1, 2, 3);
            assertThat(world.heldChunks()).allMatch(planet::contains);

            BlockEdit edit = new BlockEdit();
            sites.forEach(site -> edit.set(site, world.blockId("stone")));
            await(server.admin().edit(edit));
            TestServer.until(() ->
                    sites.stream().allMatch(site -> world.seenBlock(site).orElseThrow() == world.blockId("stone")));
        }
    }
}
