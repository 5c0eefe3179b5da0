package dev.loam.server.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.client.BlockEdit;
import dev.loam.client.LocalWorld;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.protocol.admin.Json;
import dev.loam.protocol.v1.EditResult;
import dev.loam.server.TestServer;
import dev.loam.server.cli.Main;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.storage.BackupDirectory;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as they are typed, with a real server and client where it takes those to see the result. */
class CommandsTest {
    private static final String[] SMALL_FLAT = {
        "world.generator=flat", "loading.distance=96", "saving.snapshot_delay=100ms"
    };
    private static final int MAX_EDITS = 4096;
    private static final int EDITS_IN_FLIGHT = 4;

    @TempDir
    Path dir;

    private Path data;

    @BeforeEach
    void nameFolders() {
        data = dir.resolve("data");
    }

    @Test
    void aFileGoesRoundAPlanetsCornerAndIsTurnedToFitTheFacesBesideIt() throws Exception {
        Planet planet = Planet.ofRadius(1000);
        Map<ChunkPos, char[]> terrain = Terrain.madeUp(new ChunkBox(new ChunkPos(31, 0, 31), new ChunkPos(32, 0, 32)));
        Path file = Terrain.write(dir.resolve("in.gz"), terrain);
        Path blocks = Terrain.writeBlocks(dir.resolve("in.txt"));
        Object[] load = {
            "import",
            file,
            "--blocks",
            blocks,
            "--data",
            data,
            "--face",
            5,
            "--set",
            "world.shape=planet",
            "--set",
            "world.radius=1000",
            "--set",
            "world.generator=void"
        };
        assertThat(loam(1, load)).contains("reaches column 32,32");
        assertThat(data).doesNotExist();
        terrain.remove(new ChunkPos(32, 0, 32));
        Terrain.write(file, terrain);
        loam(0, load);

        List<String> names;
        try (TestServer server = new TestServer(data, "loading.distance=64")) {
            WorldClient ann =
                    server.connect(server.player("ann").start(Position.standingIn(new BlockPos(5, 1023, 0, 1023))));
            TestServer.await(ann.wholeView());
            names = ann.world().info().getBlocksList();
            terrain.forEach((chunk, voxels) -> {
                ChunkPos unfolded = new ChunkPos(5, chunk.x(), 0, chunk.z());
                char[] seen = new char[ChunkPos.VOLUME];
                for (int i = 0; i < seen.length; i++) {
                    seen[i] = (char)
                            ann.world().block(planet.wrap(unfolded.block(i))).orElseThrow();
                }
                assertThat(seen).isEqualTo(Terrain.translate(voxels, names));
            });
        }

        Object[] save = {
            "export", file, "--blocks", blocks, "--data", data, "--face", 5, "--from", "31,0,31", "--to", "32,0,32"
        };
        assertThat(loam(0, save)).contains("3 chunks");
        assertThat(Terrain.read(file))
                .containsOnlyKeys(terrain.keySet())
                .allSatisfy(
                        (chunk, voxels) -> assertThat(voxels).isEqualTo(Terrain.translate(terrain.get(chunk), names)));
        save[save.length - 1] = "80,0,31";
        assertThat(loam(1, save)).contains("reaches column 80,0");
    }

    @Test
    void exportMakesUpNoWorldForAMistypedFolder() {
        Path typo = dir.resolve("typo");
        List<Object> export = new ArrayList<>(List.of(
                "export",
                dir.resolve("out.gz"),
                "--blocks",
                dir.resolve("out.txt"),
                "--data",
                typo,
                "--from",
                "0,0,0",
                "--to",
                "0,0,0"));
        assertThat(loam(1, export.toArray())).contains("there is no world");
        assertThat(typo).doesNotExist();

        export.addAll(List.of("--set", "world.seed=1"));
        assertThat(loam(0, export.toArray())).contains("of a new world");
    }

    @Test
    void importedTerrainReachesAClientVoxelForVoxel() throws Exception {
        Map<ChunkPos, char[]> terrain = Terrain.madeUp(new ChunkBox(new ChunkPos(-1, -1, -1), new ChunkPos(1, 1, 1)));
        Path file = Terrain.write(dir.resolve("in.gz"), terrain);
        Path blocks = Terrain.writeBlocks(dir.resolve("in.txt"));
        assertThat(loam(0, "import", file, "--blocks", blocks, "--data", data, "--set", "world.generator=flat"))
                .contains("27 chunks");

        try (TestServer server = new TestServer(data, SMALL_FLAT)) {
            LocalWorld world = server.join("ann").world();
            terrain.forEach((chunk, voxels) -> assertThat(world.voxels(chunk).orElseThrow())
                    .isEqualTo(Terrain.translate(voxels, world.info().getBlocksList())));
            assertThat(loam(1, "import", file, "--blocks", blocks, "--data", data))
                    .contains("in use");
        }

        loam(0, "export", file, "--blocks", blocks, "--data", data, "--from", "-1,-1,-1", "--to", "1,1,1");
        assertThat(Terrain.read(file)).containsOnlyKeys(terrain.keySet());
    }

    @Test
    void aBackupDuringEditsIsOneMomentWithAllThatWasAcknowledgedBefore() throws Exception {
        Path backups = dir.resolve("backups");
        AtomicInteger acknowledged = new AtomicInteger();
        AtomicBoolean stop = new AtomicBoolean();
        int before;
        try (TestServer server = new TestServer(data, SMALL_FLAT)) {
            WorldClient builder = server.join("ann");
            CompletableFuture<Void> building = CompletableFuture.runAsync(
                    () -> build(builder, acknowledged, stop), task -> new Thread(task).start());
            await().until(() -> acknowledged.get() >= 20);
            before = acknowledged.get();
            loam(0, "backup", backups, "--data", data);
            stop.set(true);
            TestServer.await(building);
        }

        loam(0, "restore", backups, "--data", dir.resolve("restored"));
        try (TestServer server = new TestServer(dir.resolve("restored"), SMALL_FLAT)) {
            LocalWorld world = server.join("bob").world();
            List<Integer> east = placed(world, true);
            assertThat(east).hasSizeGreaterThanOrEqualTo(before).isEqualTo(placed(world, false));
            assertThat(east).isEqualTo(IntStream.range(0, east.size()).boxed().toList());
        }
    }

    @Test
    void aServerBacksItselfUpAndAStoppedOneCanBeBackedUpBesideThat() throws Exception {
        Path backups = dir.resolve("backups");
        try (TestServer server = new TestServer(data, "world.generator=void", "backup.directory=" + backups)) {
            await().until(() -> server.server()
                            .meters()
                            .get("loam.backup.last.success.timestamp.seconds")
                            .gauge()
                            .value()
                    > 0);
        }
        loam(0, "backup", backups, "--data", data);
        assertThat(BackupDirectory.open(backups).numbers()).containsExactly(1L, 2L);
        assertThat(loam(0, "restore", backups, "--list").lines()).hasSize(3);
        assertThat(loam(1, "restore", backups, "--data", data)).contains("already holds a world");
    }

    @Test
    void checkNamesTheCommandThatRepairs() throws Exception {
        assertThat(loam(1, "check", "--data", data)).contains("there is no world");
        try (DataFolder folder = StoppedWorld.open(data)) {
            byte[] key = new Keys("main").chunk(new ChunkPos(-3, -1, 2));
            folder.store().write(List.of(new Write(Table.CHUNK, key, new byte[9])));
        }
        Check.Report report = Json.read(loam(1, "check", "--data", data, "--json"), Check.Report.class);
        assertThat(report.damage()).extracting(Check.Damage::remedy).containsExactly("loam repair chunk -3 -1 2");
        loam(0, "pregen", "--radius", 0, "--world", "other", "--set", "world.generator=flat", "--data", data);
        assertThat(loam(0, "check", "--world", "other", "--data", data)).contains("(world 1, chunk 1): none");
        assertThat(loam(1, "check", "--world", "main", "--data", data)).contains("(chunk 1): 1 damaged");
        assertThat(loam(1, "check", "--world", "othre", "--data", data)).contains("no world named othre");
        loam(0, "repair", "chunk", -3, -1, 2, "--data", data);
        assertThat(loam(0, "check", "--data", data)).contains("quarantine 1", "none damaged");
    }

    /** Each edit places one block on either side of a chunk border. */
    private static void build(WorldClient client, AtomicInteger acknowledged, AtomicBoolean stop) {
        int stone = client.world().blockId("stone");
        for (int next = 0; !stop.get() && next < MAX_EDITS; next += EDITS_IN_FLIGHT) {
            List<CompletableFuture<EditResult>> results = IntStream.range(next, next + EDITS_IN_FLIGHT)
                    .mapToObj(n -> client.edit(
                            List.of(BlockEdit.set(place(n, true), stone), BlockEdit.set(place(n, false), stone))))
                    .toList();
            for (CompletableFuture<EditResult> result : results) {
                assertThat(TestServer.await(result).getStatus()).isEqualTo(EditResult.Status.COMMITTED);
                acknowledged.incrementAndGet();
            }
        }
    }

    private static BlockPos place(int edit, boolean east) {
        return new BlockPos(east ? edit % 16 : -1 - edit % 16, 2 + edit / 256, edit / 16 % 16);
    }

    private static List<Integer> placed(LocalWorld world, boolean east) {
        return IntStream.range(0, MAX_EDITS)
                .filter(n -> world.block(place(n, east)).orElseThrow() != 0)
                .boxed()
                .toList();
    }

    private static String loam(int status, Object... arguments) {
        String[] words = List.of(arguments).stream().map(Object::toString).toArray(String[]::new);
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text, true);
        assertThat(Main.commandLine(words).setOut(out).setErr(out).execute(words))
                .as("%s", text)
                .isEqualTo(status);
        return text.toString();
    }
}
