package dev.loam.server.embed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.loam.client.ClientListener;
import dev.loam.client.SeenEntity;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.TestServer;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.Key;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.fixture.TestModule;
import dev.loam.server.storage.Progress;
import dev.loam.server.tools.Check;
import dev.loam.server.tools.StoppedWorld;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Modules in a whole server, over sockets and on RocksDB. */
class ModulesTest {
    private static final String[] SETTINGS = {"world.generator=flat", "loading.distance=64", "game.farm.grow_ticks=2"};
    private static final BlockPos PLOT = new BlockPos(2, 0, 2);

    @TempDir
    Path data;

    @TempDir
    Path work;

    @Test
    void theManualsModuleRunsFromItsJarAndItsWorldOutlivesIt() throws Exception {
        Path jar = buildTheManualsModule();
        try (TestServer server = new TestServer(data, SETTINGS)) {
            WorldClient ann = server.join("ann");
            int seed = ann.world().blockId("seed");
            EditResult inTheAir = TestServer.await(ann.setBlock(PLOT.plus(0, 3, 0), seed));
            assertThat(inTheAir.getDetail()).isEqualTo("seeds need grass");
            for (BlockPos at : List.of(PLOT, PLOT.plus(1, 0, 0))) {
                TestServer.await(ann.setBlock(at, seed));
                await().until(() ->
                        ann.world().block(at).orElseThrow() == ann.world().blockId("wheat"));
            }
            TestServer.await(ann.setBlock(PLOT, 0));
            assertThat(ann.data().ofPlayer("farm:score")).contains(number(1));

            Files.delete(jar);
            server.restart();
            WorldClient back = server.join("ann");
            assertThat(back.world().block(PLOT.plus(1, 0, 0)))
                    .hasValue(back.world().blockId("wheat"));
            await().until(() -> back.data().ofPlayer("farm:score").equals(Optional.of(number(1))));
        }
    }

    @Test
    void aBrokenJarStopsTheStartAndIsNamed() throws IOException {
        Files.writeString(Files.createDirectory(data.resolve("modules")).resolve("half.jar"), "PK");
        assertThatThrownBy(() -> new TestServer(data, SETTINGS))
                .hasMessageContaining("half.jar cannot be read as a jar");
    }

    @Test
    void aClientGetsSharedDataEntitiesAndMessagesAndTheStoreThenChecksOut() throws Exception {
        try (TestServer server = new TestServer(data, SETTINGS)) {
            CompletableFuture<String> heard = new CompletableFuture<>();
            WorldClient light = server.connect(server.player("bob").light().listener(new ClientListener() {
                @Override
                public void onGameMessage(String channel, ByteString payload) {
                    heard.complete(channel + " " + payload.toStringUtf8());
                }
            }));
            WorldClient ann = server.join("ann");
            TestServer.await(ann.setBlock(PLOT, ann.world().blockId("chest")));
            TestServer.await(ann.setBlock(PLOT.plus(0, 2, 0), ann.world().blockId("clock")));
            TestServer.await(ann.request("sandbox:deposit", ByteString.copyFromUtf8("2 0 2 40")));
            TestServer.await(ann.request("sandbox:spawn", ByteString.EMPTY));
            assertThat(ann.data().of(PLOT, "sandbox:coins")).contains(number(40));
            assertThat(TestServer.await(ann.request("nobody", ByteString.EMPTY)).getStatus())
                    .isEqualTo(EditResult.Status.REFUSED);
            TestServer.await(server.admin().call(world -> {
                world.players().forEach(player -> player.send("news", "hello".getBytes(UTF_8)));
                return true;
            }));
            assertThat(TestServer.await(heard)).isEqualTo("news hello");
            assertThat(light.disconnected()).isNotDone();

            server.restart();
            WorldClient back = server.join("ann");
            assertThat(back.data().of(PLOT, "sandbox:coins")).contains(number(40));
            await().until(() -> !back.entities().isEmpty());
            assertThat(back.entities()).extracting(SeenEntity::kind).containsExactly("sandbox:creature");
            assertThat(back.players()).isEmpty();
        }
        try (DataFolder folder = StoppedWorld.openExisting(data)) {
            assertThat(Check.run(folder.store(), new Progress()).damaged()).isZero();
        }
    }

    @Test
    void eachWorldOfAnEmbeddedServerHasItsOwnInstanceOfAModule() throws StartException {
        List<String> worlds = new ArrayList<>();
        List<String> settings = new ArrayList<>(TestServer.FREE_PORTS);
        settings.addAll(List.of("world.generator=flat", "worlds.moon.world.generator=void"));
        Supplier<GameModule> module = () -> {
            int instance = worlds.size();
            return new TestModule(setup -> worlds.add(instance + " " + setup.worldName()));
        };
        try (LoamServer server = LoamServer.start(data, new ConfigSource(null, Map.of(), settings), List.of(module))) {
            String thread = TestServer.await(
                    server.call("moon", world -> Thread.currentThread().getName()));
            assertThat(thread).isEqualTo("loam-world-moon");
            assertThatThrownBy(() -> TestServer.await(server.call("mars", world -> 0)))
                    .hasMessageContaining("no world 'mars'");
        }
        assertThat(worlds).containsExactly("0 main", "1 moon");
    }

    private Path buildTheManualsModule() throws IOException {
        String manual = Files.readString(Path.of("../docs/modules.md"));
        int start = manual.indexOf("import dev.loam");
        Path source =
                Files.writeString(work.resolve("Farm.java"), manual.substring(start, manual.indexOf("```", start)));
        Path classes = work.resolve("classes");
        Path jar = Files.createDirectory(data.resolve("modules")).resolve("farm.jar");
        run(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                source.toString());
        Files.writeString(
                Files.createDirectories(classes.resolve("META-INF/services")).resolve(GameModule.class.getName()),
                "Farm\n");
        run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
        return jar;
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private static ByteString number(long value) {
        return ByteString.copyFrom(Key.ofLong("any").encode(value));
    }
}
