package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Planet;
import dev.loam.server.TestServer;
import dev.loam.server.world.Ticket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanetCommandsTest {
    private static final String[] PLANET = {
        "world.shape=planet", "world.radius=1000", "world.generator=flat", "loading.distance=32"
    };

    @TempDir
    Path dir;

    @Test
    void commandsTakeAFaceAndNameIt() throws Exception {
        Cli loam = new Cli(dir);
        try (TestServer server = new TestServer(dir, PLANET)) {
            assertThat(loam.ok("status")).contains("radius 1000; x and z go from -512 to 1023");
            loam.ok("block fill -3 5 -7 -2 5 -7 stone --face 4");
            assertThat(loam.ok("block set -3 5 -7 dirt --face 4")).contains("on face 4");
            assertThat(List.of(
                            loam.ok("block get -3 5 -7 --face 4"),
                            loam.ok("block get -2 5 -7 --face 4"),
                            loam.ok("block get -3 5 -7")))
                    .containsExactly("dirt", "stone", "air");
            assertThat(loam.fails(2, "block get 1024 0 0 --face 1")).contains("-512 to 1023 on each face");
            assertThat(loam.run("block get 0 0 0 --face 6").err()).contains("a face is 0 to 5");

            loam.ok("ticket add 31 0 --face 1 --radius 1 --owner ann");
            assertThat(loam.ok("ticket list")).containsPattern("FACE +CX").containsPattern("1 +31 +0 +ann");
            assertThat(loam.ok("why -512 0 0 --face 2")).contains("ann on column 31,0 on face 1");
            assertThat(loam.fails(1, "ticket remove 31 0 --owner ann")).contains("no ticket");
            loam.ok("ticket remove 31 0 --face 1 --owner ann");

            var bob = server.join("bob");
            loam.ok("send bob main 1 2 3 --face 5");
            TestServer.until(() -> bob.position().block().equals(new BlockPos(5, 1, 2, 3)));
            assertThat(loam.ok("players")).containsPattern("bob +5 +1 +2 +3");

            Ticket disc = new Ticket(new ColumnPos(3, 31, -16), "disc", "", 3, false, null);
            assertThat(loam.json("pregen --radius 96 --x 1000 --z -500 --face 3")
                            .get("chunks_stored")
                            .getAsInt())
                    .isEqualTo(disc.columns(Planet.ofRadius(1000)).size());
        }
    }

    @Test
    void aWorldKeepsItsShapeAndRadiusAndAFlatOneHasNoOtherFaces() throws Exception {
        new TestServer(dir, PLANET).close();
        assertThatThrownBy(() -> new TestServer(dir, "world.shape=plane").close())
                .hasMessageContaining("was created with planet");
        assertThatThrownBy(() -> new TestServer(dir, "world.shape=planet", "world.radius=2000").close())
                .hasMessageContaining("was created with 1000");
        try (TestServer server =
                new TestServer(dir, "worlds.flat.world.generator=flat", "worlds.earth.world.shape=planet")) {
            assertThat(new Cli(dir).ok("status --world earth"))
                    .contains("radius 6400000; x and z go from -5026304 to 5026815");
            assertThat(server.admin().info().getPlanet().getRadius()).isEqualTo(1000);
            assertThat(new Cli(dir).fails(2, "block get 0 0 0 --face 1 --world flat"))
                    .contains("world flat is flat");
        }
    }
}
