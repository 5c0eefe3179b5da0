package dev.loam.server;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.Teleport;
import dev.loam.server.api.GameWorld;
import dev.loam.server.ops.PlayerRoutes;
import dev.loam.server.world.Destination;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldAdmin;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several worlds in one server, over real sockets. */
class WorldsTest {
    private static final BlockPos GROUND = new BlockPos(0, -1, -1);

    @TempDir
    Path data;

    private TestServer server;

    @BeforeEach
    void start() throws Exception {
        server = new TestServer(
                data,
                "world.generator=flat",
                "loading.distance=64",
                "players.max=2",
                "worlds.space.world.generator=void",
                "worlds.space.loading.distance=32");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aStoredWorldThatIsNoLongerNamedIsMentionedWithASettingThatBringsItBack() throws Exception {
        server.close();
        String setting = "worlds.space.world.seed=none";
        try (LogLines log = new LogLines()) {
            new TestServer(data).close();
            assertThat(log.take())
                    .filteredOn(line -> line.startsWith("WARN World"))
                    .singleElement()
                    .asString()
                    .contains("'space'", setting);
            server = new TestServer(data, setting);
            assertThat(log.take()).noneMatch(line -> line.startsWith("WARN World"));
        }
        assertThat(server.server().worlds()).containsExactly("main", "space");
    }

    @Test
    void aPlayerWhoIsSentToAnotherWorldPlaysThereAndComesBackThereAfterARestart() throws Exception {
        WorldClient ada = server.join("ada");
        AdminClient.local(data)
                .post(
                        "/api/send",
                        new PlayerRoutes.Journey("ada", "space", null, 3L, 4L, -5L),
                        PlayerRoutes.Journey.class);
        until(() -> worldOf(ada).equals("space"));
        await(ada.wholeView());

        assertThat(ada.position().block()).isEqualTo(new BlockPos(3, 4, -5));
        assertThat(ada.world().heldCount()).isEqualTo(7);
        int dirt = ada.world().blockId("dirt");
        assertThat(await(ada.setBlock(GROUND, dirt)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
        server.restart();

        assertThat(await(world("space").admin().block(GROUND))).isEqualTo(dirt);
        assertThat(await(world("main").admin().block(GROUND))).isNotEqualTo(dirt);
        WorldClient back = server.join("ada");
        assertThat(worldOf(back)).isEqualTo("space");
        assertThat(back.position().block()).isEqualTo(new BlockPos(3, 4, -5));
    }

    @Test
    void whatWasMeantForTheLastWorldIsNotDoneInTheNext() {
        WorldClient ada = server.join("ada");
        await(world("main").admin().send("ada", new Destination("space", null)));
        until(() -> worldOf(ada).equals("space"));

        Position far = Position.standingIn(new BlockPos(900, 0, 0));
        ada.send(ClientMessage.newBuilder()
                .setVisit(0)
                .setTeleport(Teleport.newBuilder().setPose(far.toWire()))
                .build());
        await(ada.setBlock(GROUND, 1));

        assertThat(await(world("space").admin().players()).get(0).position()).isEqualTo(ada.position());
    }

    @Test
    void aPlayerSentWithinTheirWorldIsToldWhereTheyAre() {
        WorldClient ada = server.join("ada");
        Position far = Position.standingIn(new BlockPos(-700, 0, 40));
        await(world("main").admin().send("ada", new Destination("main", far)));

        until(() -> ada.position().equals(far));
        await(ada.wholeView());
        assertThat(ada.world().block(far.block())).hasValue(0);
    }

    @Test
    void aLoginToAnotherWorldReplacesTheFirstAndThePlayerLimitIsTheServers() {
        WorldClient first = server.join("ada");
        WorldClient second = server.connect(server.player("ada").world("space"));

        assertThat(await(first.disconnected()).reason()).isEqualTo(Disconnect.Reason.REPLACED);
        assertThat(worldOf(second)).isEqualTo("space");
        assertThat(await(world("main").admin().players())).isEmpty();
        server.join("bob");
        assertThatThrownBy(() -> server.join("cyd")).hasMessageContaining("has its 2 players");
    }

    @Test
    void choosingAWorldAtLoginNeedsTheTeleportScope() {
        assertThatThrownBy(() -> server.connect(server.player("ada")
                        .token(server.token("ada", Set.of()))
                        .world("space")))
                .hasMessageContaining("teleport scope");
    }

    @Test
    void choosingAStartNeedsItToo() {
        Position far = Position.standingIn(new BlockPos(900, 0, 0));
        WorldClient ada = server.connect(
                server.player("ada").token(server.token("ada", Set.of())).start(far));

        assertThat(ada.position().block())
                .isEqualTo(BlockPos.from(ada.welcome().getWorld().getSpawn()));
    }

    @Test
    void aGameReachesAnotherWorldByATicket() {
        ColumnPos column = new ColumnPos(40, -7);
        WorldAdmin space = world("space").admin();
        await(world("main").admin().call(game -> {
            game.addTicketIn("space", column, "portal", 0, GameWorld.TicketMode.TICK);
            return true;
        }));
        until(() -> await(space.call(game -> game.isActive(column.chunk(0)))));

        await(world("main").admin().call(game -> {
            game.removeTicketIn("space", column, "portal");
            return true;
        }));
        until(() -> !await(space.call(game -> game.isActive(column.chunk(0)))));
        assertThatThrownBy(() -> await(space.call(game -> {
                    game.removeTicketIn("nether", column, "portal");
                    return true;
                })))
                .hasMessageContaining("no world named nether");
    }

    @Test
    void aWorldThatHasStalledDoesNotHoldUpAnother() {
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        CompletableFuture<Void> freed = new CompletableFuture<>();
        Thread test = Thread.currentThread();
        try {
            // What follows an answer runs on the world's thread, unless the answer has come already.
            while (!stalled.isDone()) {
                CompletableFuture<?> ran = world("space").admin().players().thenRun(() -> {
                    if (Thread.currentThread() != test) {
                        stalled.complete(null);
                        freed.join();
                    }
                });
                await(CompletableFuture.anyOf(ran, stalled));
            }

            WorldClient ada = server.join("ada");
            assertThat(await(ada.setBlock(GROUND, 0)).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
        } finally {
            freed.complete(null);
        }
    }

    private World world(String name) {
        return server.world(name);
    }

    private static String worldOf(WorldClient client) {
        return client.welcome().getWorld().getName();
    }
}
