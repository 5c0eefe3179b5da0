package dev.loam.bench.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TerrainFileTest {
    @Test
    void whatWasWrittenIsReadBackEvenOnceAnEditorHasAddedAComment(@TempDir Path folder) throws IOException {
        Terrain flat = Terrain.generated("flat");
        ChunkPos ground = new ChunkPos(0, -1, 0);
        ChunkPos copy = new ChunkPos(-7, 3, 9);
        TerrainFile file = new TerrainFile(folder.resolve("chunks.gz"), folder.resolve("blocks.txt"));
        file.write(flat, List.of(ground, copy), _ -> ground);
        Files.writeString(
                file.blocks(),
                "\uFEFF# my blocks\r\n\r\n" + Files.readString(file.blocks()).replace("\n", "\r\n"));

        TerrainFile.Content read = file.read();

        assertThat(read.blocks()).isEqualTo(flat.blocks());
        assertThat(read.chunks()).containsOnlyKeys(ground, copy);
        assertThat(read.chunks().get(copy)).isEqualTo(flat.voxels(ground));
    }
}
