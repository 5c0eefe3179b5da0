package dev.loam.server.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.ChunkPos;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.Location;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StoreFiles;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportExportTest {
    private static final WorldConfig FLAT = Terrain.config("world.generator=flat");
    private static final ChunkBox BOX = new ChunkBox(new ChunkPos(1, 1, -2), new ChunkPos(-1, -1, 0));
    private static final ChunkPos ORIGIN = new ChunkPos(0, 0, 0);

    @TempDir
    Path dir;

    private Path data;
    private Path file;
    private Path blocks;

    @BeforeEach
    void writeFiles() throws Exception {
        data = dir.resolve("data");
        blocks = Terrain.writeBlocks(dir.resolve("blocks.txt"));
        file = Terrain.write(dir.resolve("in.chunks.gz"), Terrain.madeUp(new ChunkBox(ORIGIN, ORIGIN.plus(0, 1, 0))));
    }

    @Test
    void anExportGivesBackTheLatestImportAndTheGeneratorsChunksBesideIt() throws Exception {
        importFile(FLAT);
        Map<ChunkPos, char[]> terrain = Terrain.madeUp(BOX);
        Terrain.write(file, terrain);
        assertThat(importFile(FLAT)).isEqualTo(new Import.Result(27, 0));

        Map<ChunkPos, char[]> exported =
                export(new ChunkBox(BOX.low(), BOX.high().plus(1, 0, 0)));
        List<String> names = List.copyOf(BlocksFile.read(dir.resolve("out.txt")).values());
        assertThat(exported).hasSize(36);
        terrain.forEach((chunk, voxels) -> assertThat(exported.get(chunk)).isEqualTo(Terrain.translate(voxels, names)));
        assertThat(names.get(exported.get(new ChunkPos(2, -1, 0))[ChunkPos.VOLUME - 1]))
                .isEqualTo("grass");
    }

    @Test
    void aTruncatedOrDamagedFileCreatesNothing() throws Exception {
        byte[] whole = Files.readAllBytes(file);
        StoreFiles.flip(file, whole.length - 6);
        assertRefused("is damaged");
        Files.write(file, Arrays.copyOf(whole, whole.length - 30));
        assertRefused("is truncated");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(new byte[TerrainRecord.BYTES + 1]);
        }
        assertRefused("record 2 has 1 of");
        Terrain.write(file, Map.of());
        assertRefused("holds no chunk");
        Files.writeString(file, "0 air");
        assertRefused("gzip");
    }

    @Test
    void aFileBeyondTheWorldsHeightIsRefusedAndATallerWorldTakesIt() throws Exception {
        Terrain.write(file, Map.of(new ChunkPos(0, 16, 0), new char[ChunkPos.VOLUME]));
        assertRefused("spans y = 512 to 543, but the world's height is -256 to 511");
        assertThat(importFile(Terrain.config("world.generator=void", "world.max_y=543")))
                .isEqualTo(new Import.Result(1, 2));
    }

    @Test
    void aRefusedFileLeavesAStoredWorldAsItWas() throws Exception {
        char[] before = export(new ChunkBox(ORIGIN, ORIGIN)).get(ORIGIN);
        Terrain.write(file, Map.of(ORIGIN, new char[ChunkPos.VOLUME], new ChunkPos(0, -9, 0), before));
        assertThatThrownBy(() -> importFile(FLAT)).hasMessageContaining("height");
        assertThat(export(new ChunkBox(ORIGIN, ORIGIN)).get(ORIGIN)).isEqualTo(before);
        assertThat(dir.resolve("out.txt")).content().doesNotContain("marble");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 stone|does not name",
                "0 stone;0 air|line 2: id 0 is already stone",
                "stone 0|line 1: expected an id",
                "65536 stone|above 65535",
                "0 grès|printable ASCII",
                ";;|names no block"
            })
    void aBadBlocksFileIsRefusedWithItsCause(String text, String cause) throws Exception {
        Files.writeString(blocks, text.replace(';', '\n'));
        assertRefused(cause);
    }

    @Test
    void aBlocksFileReadsTheSameHoweverItWasSaved() throws Exception {
        Files.writeString(blocks, "\uFEFF# ids\r\n\r\n 0\tstone \r\n2   air");
        assertThat(BlocksFile.read(blocks)).isEqualTo(Map.of(0, "stone", 2, "air"));
        Files.writeString(blocks, "0 stone", StandardCharsets.UTF_16);
        assertRefused("UTF-16");
    }

    private void assertRefused(String cause) {
        assertThatThrownBy(() -> importFile(FLAT))
                .isInstanceOf(ToolException.class)
                .hasMessageContaining(cause);
        assertThat(data).doesNotExist();
    }

    private Import.Result importFile(WorldConfig config) throws Exception {
        return Import.run(Location.inFolder(data), config, 0, file, blocks, new Progress());
    }

    private Map<ChunkPos, char[]> export(ChunkBox box) throws Exception {
        Export.run(
                Location.inFolder(data), FLAT, 0, box, dir.resolve("out.gz"), dir.resolve("out.txt"), new Progress());
        return Terrain.read(dir.resolve("out.gz"));
    }
}
