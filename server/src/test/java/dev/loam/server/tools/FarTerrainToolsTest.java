package dev.loam.server.tools;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.LocalWorld;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.server.TestServer;
import dev.loam.server.cli.Main;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A chunk of marble with moss on top is imported into the sky, and looked at from afar. */
class FarTerrainToolsTest {
    private static final ChunkPos ISLAND = new ChunkPos(-50, 1, 3);
    private static final Keys KEYS = new Keys("main");

    @TempDir
    Path dir;

    private Path data;

    @BeforeEach
    void importTheIsland() throws Exception {
        data = dir.resolve("data");
        char[] voxels = new char[ChunkPos.VOLUME];
        Arrays.fill(voxels, (char) Terrain.NAMES.indexOf("mod:marble"));
        Arrays.fill(voxels, 28 * ChunkPos.AREA, 29 * ChunkPos.AREA, (char) Terrain.NAMES.indexOf("mod:moss"));
        Arrays.fill(voxels, 29 * ChunkPos.AREA, ChunkPos.VOLUME, (char) Terrain.NAMES.indexOf("air"));
        Path file = Terrain.write(dir.resolve("in.chunks.gz"), Map.of(ISLAND, voxels));
        Path blocks = Terrain.writeBlocks(dir.resolve("blocks.txt"));
        loam(0, "import", file, "--blocks", blocks, "--set", "world.generator=void");
    }

    @Test
    void importedTerrainIsInTheTilesOfARestoredBackup() throws Exception {
        loam(0, "check");
        loam(0, "backup", dir.resolve("backups"));
        data = dir.resolve("restored");
        loam(0, "restore", dir.resolve("backups"));

        assertThat(seenFromAfar()).containsExactly("mod:marble", "mod:moss", "air");
    }

    @Test
    void checkFindsADamagedTileAndRepairMakesItAnew() throws Exception {
        damage(Table.TILE, KEYS.tile(ISLAND.atLevel(3)));
        assertThat(loam(1, "check")).contains("level 3 tile -7,0,0", "loam repair tiles");

        loam(0, "repair", "tiles");

        loam(0, "check");
        assertThat(seenFromAfar()).containsExactly("mod:marble", "mod:moss", "air");
    }

    @Test
    void aChunkThatIsResetLeavesItsTiles() throws Exception {
        damage(Table.CHUNK, KEYS.chunk(ISLAND));

        loam(0, "repair", "chunk", ISLAND.x(), ISLAND.y(), ISLAND.z());

        assertThat(seenFromAfar()).containsOnly("air");
    }

    private void damage(Table table, byte[] key) throws Exception {
        try (DataFolder folder = DataFolder.open(data, 16 << 20)) {
            folder.store().write(List.of(new Write(table, key, new byte[9])));
        }
    }

    /** The island's bottom, its top, and what is above it. */
    private List<String> seenFromAfar() throws Exception {
        try (TestServer server = new TestServer(data)) {
            WorldClient ann = server.connect(
                    server.player("ann").horizon(2048).start(Position.standingIn(new BlockPos(0, 0, 0))));
            await(ann.wholeView());
            LocalWorld world = ann.world();
            assertThat(world.finestAt(ISLAND.origin())).hasValue(ISLAND.atLevel(3));
            return Stream.of(0, 28, 32)
                    .map(y -> world.info()
                            .getBlocks(world.seenBlock(ISLAND.origin().plus(9, y, 9))
                                    .orElseThrow()))
                    .toList();
        }
    }

    private String loam(int status, Object... arguments) {
        String[] words = Stream.concat(Stream.of(arguments), Stream.of("--data", data))
                .map(Object::toString)
                .toArray(String[]::new);
        StringWriter output = new StringWriter();
        PrintWriter out = new PrintWriter(output);
        assertThat(Main.commandLine(words).setOut(out).setErr(out).execute(words))
                .as("%s", output)
                .isEqualTo(status);
        return output.toString();
    }
}
