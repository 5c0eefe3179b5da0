package dev.loam.server.process;

import static dev.loam.server.TestServer.await;
import static dev.loam.server.TestServer.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.client.ChunkCache;
import dev.loam.client.ClientListener;
import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.TestServer;
import dev.loam.server.cli.Main;
import dev.loam.server.world.Destination;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client with a cache on disk, over real sockets. One without a cache is the witness to what it should show. */
class ClientCacheTest {
    private static final String[] SMALL_HILLS = {"world.seed=1", "loading.distance=64"};
    private static final BlockPos SITE = new BlockPos(8, -40, 8);

    private final Set<ChunkPos> hits = ConcurrentHashMap.newKeySet();

    @TempDir
    Path dir;

    private Path data;
    private ChunkCache cache;

    @BeforeEach
    void open() throws IOException {
        data = dir.resolve("data");
        cache = ChunkCache.open(dir.resolve("cache"));
    }

    @AfterEach
    void close() throws IOException {
        cache.close();
    }

    @Test
    void botsThatRejoinUnchangedHillsGetTwentyTimesFewerBytes() throws Exception {
        TestServer server = new TestServer(data, "world.seed=1");
        try (server) {
            Bots bots = new Bots(dir.resolve("bots"));
            JsonObject first = bots.run(data, "join --bots 1 --sample 0 --cache " + dir.resolve("cache"));
            JsonObject plain = bots.run(data, "join --bots 1");
            JsonObject again = bots.run(data, "join --bots 1 --cache " + dir.resolve("cache"));

            assertThat(new JsonObject[] {first, plain, again})
                    .allMatch(report -> report.get("passed").getAsBoolean());
            assertThat(again.get("chunks_received")).isEqualTo(plain.get("chunks_received"));
            assertThat(again.get("chunks_from_cache").getAsLong()).isPositive();
            assertThat(again.get("bytes_received").getAsLong() * 20)
                    .isLessThan(plain.get("bytes_received").getAsLong());
        }
    }

    @Test
    @Tag("system")
    void afterACrashTheClientShowsWhatTheServerRecovered() throws Exception {
        try (ServerProcess server = new ServerProcess(dir, SMALL_HILLS)) {
            server.start(data);
            try (WorldClient ada = arrive(cached(server.player("ada")))) {
                build(ada, "dirt");
            }
            try (WorldClient bob = arrive(server.player("bob"))) {
                build(bob, "grass");
                server.kill();
            }
        }
        try (TestServer server = new TestServer(data, SMALL_HILLS)) {
            assertTrueTo(server, "grass");
            assertThat(hits).isNotEmpty();
        }
    }

    /** The chunk comes back to a revision that the client has seen, with other blocks in it. */
    @Test
    void afterARestoreTheClientDoesNotShowTheHistoryThatWasLost() throws Exception {
        Path backups = dir.resolve("backups");
        try (TestServer server = new TestServer(data, SMALL_HILLS)) {
            loam("backup", backups, data);
            buildAndSave(server, "dirt");
            assertTrueTo(server, "dirt");
        }
        Path restored = dir.resolve("restored");
        loam("restore", backups, restored);
        try (TestServer server = new TestServer(restored, SMALL_HILLS)) {
            buildAndSave(server, "grass");
            assertTrueTo(server, "grass");
            assertThat(hits).isNotEmpty().doesNotContain(SITE.chunk());
            assertTrueTo(server, "grass");
            assertThat(hits).contains(SITE.chunk());
        }
    }

    @Test
    void farTilesComeFromTheCacheUnlessAnEditHasChangedThem() throws Exception {
        BlockPos tower = new BlockPos(200, 60, 5);
        try (TestServer server =
                new TestServer(data, SMALL_HILLS[0], SMALL_HILLS[1], "world.min_y=-64", "world.max_y=63")) {
            ChunkPos tile;
            try (WorldClient ada = arrive(cached(server.player("ada")).horizon(256))) {
                tile = ada.world().finestAt(tower).orElseThrow();
                assertThat(tile.level()).isOne();
            }
            WorldClient witness =
                    server.connect(server.player("witness").horizon(256).start(Position.standingIn(SITE)));
            WorldClient bob = server.connect(server.player("bob").start(Position.standingIn(tower)));
            int block = bob.world().blockId("dirt");
            await(bob.wholeView());
            await(witness.wholeView());
            assertThat(witness.world().seenBlock(tower).orElseThrow()).isNotEqualTo(block);
            await(bob.setBlock(tower, block));
            until(() -> witness.world().seenBlock(tower).orElseThrow() == block);

            hits.clear();
            try (WorldClient ada = arrive(cached(server.player("ada")).horizon(256))) {
                assertThat(ada.world().seenBlock(tower)).hasValue(block);
                assertThat(hits).anyMatch(hit -> hit.level() > 0).doesNotContain(tile);
                assertSameChunks(ada, witness);
            }
        }
    }

    @Test
    void anotherWorldOnTheSameAddressShowsItsOwnTerrain() throws Exception {
        try (TestServer server = new TestServer(data, SMALL_HILLS[0], SMALL_HILLS[1], "worlds.other.world.seed=2")) {
            WorldClient ada = server.connect(cached(server.player("ada")).start(Position.standingIn(SITE)));
            for (String world : new String[] {"other", "main", "other"}) {
                // Sent off at once, so that offers are often on their way.
                await(server.world(ada.world().info().getName())
                        .admin()
                        .send("ada", new Destination(world, Position.standingIn(SITE))));
                until(() -> ada.world().info().getName().equals(world));
                await(ada.wholeView());
                try (WorldClient witness = arrive(server.player("witness").world(world))) {
                    assertSameChunks(ada, witness);
                }
            }
            assertThat(hits).isNotEmpty();
        }
    }

    private void assertTrueTo(TestServer server, String blockAtSite) {
        hits.clear();
        try (WorldClient ada = arrive(cached(server.player("ada")));
                WorldClient witness = arrive(server.player("witness"))) {
            assertThat(ada.world().block(SITE)).hasValue(ada.world().blockId(blockAtSite));
            assertSameChunks(ada, witness);
        }
    }

    private static void assertSameChunks(WorldClient client, WorldClient witness) {
        assertThat(client.world().heldChunks()).isEqualTo(witness.world().heldChunks());
        for (ChunkPos chunk : witness.world().heldChunks()) {
            assertThat(client.world().revision(chunk)).isEqualTo(witness.world().revision(chunk));
            assertThat(client.world().voxels(chunk).orElseThrow())
                    .isEqualTo(witness.world().voxels(chunk).orElseThrow());
        }
    }

    private ClientOptions cached(ClientOptions options) {
        return options.cache(cache).listener(new ClientListener() {
            @Override
            public void onCacheHit(ChunkPos chunk) {
                hits.add(chunk);
            }
        });
    }

    private static WorldClient arrive(ClientOptions options) {
        WorldClient client = await(options.start(Position.standingIn(SITE)).connect());
        await(client.wholeView());
        return client;
    }

    private static void build(WorldClient client, String block) {
        assertThat(await(client.setBlock(SITE, client.world().blockId(block))).getStatus())
                .isEqualTo(EditResult.Status.COMMITTED);
    }

    /** A restart folds the edit into the chunk's encoded voxels. */
    private static void buildAndSave(TestServer server, String block) throws Exception {
        try (WorldClient bob = arrive(server.player("bob"))) {
            build(bob, block);
        }
        server.restart();
    }

    private static void loam(String command, Path backups, Path data) {
        String[] words = {command, backups.toString(), "--data", data.toString()};
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        assertThat(Main.commandLine(words).setOut(nowhere).execute(words)).isZero();
    }
}
