package dev.loam.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Delta;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.storage.format.JournalEntry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
    private static final ChunkPos CHUNK = new ChunkPos(-5, 2, 1L << 40);
    private static final ChunkPos OTHER = CHUNK.plus(1, 0, 0);

    private final Commit commit = new Commit();
    private DataFolder folder;
    private OpenWorld world;

    @BeforeEach
    void open(@TempDir Path dir) throws Exception {
        folder = DataFolder.open(dir, 8 << 20);
        world = reopen();
    }

    @AfterEach
    void close() {
        folder.close();
    }

    @Test
    void theJournalIsFoldedIntoSnapshotsSkippingWhatTheyHold() throws Exception {
        commit.journal(
                1,
                JournalEntry.newBuilder()
                        .addAllDeltas(List.of(delta(CHUNK, 0, 7, 1), delta(OTHER, 0, 9, 3)))
                        .build());
        commit.journal(
                2,
                JournalEntry.newBuilder()
                        .addAllDeltas(List.of(delta(CHUNK, 1, 8, 2)))
                        .build());
        commit.save(new Snapshot(CHUNK, 1, VoxelCodec.uniform(4)));
        world.records().write(commit);

        reopen();
        assertThat(load(CHUNK).revision()).isEqualTo(2);
        assertThat(VoxelCodec.decode(load(CHUNK).voxels()))
                .containsSequence((char) 4, (char) 2, (char) 4)
                .doesNotContain((char) 1);
        assertThat(VoxelCodec.decode(load(OTHER).voxels())[9]).isEqualTo((char) 3);
        assertThat(values(Table.JOURNAL)).isEmpty();
    }

    @Test
    void aDamagedEntryIsKeptAndLaterOnesStillApply() throws Exception {
        commit.journal(
                2,
                JournalEntry.newBuilder()
                        .addAllDeltas(List.of(delta(CHUNK, 1, 8, 2)))
                        .build());
        world.records().write(commit);
        folder.store()
                .write(List.of(new Write(Table.JOURNAL, world.records().keys().journal(1), new byte[] {9})));

        reopen();
        assertThat(VoxelCodec.decode(load(CHUNK).voxels())[8]).isEqualTo((char) 2);
        assertThat(values(Table.QUARANTINE)).containsExactly(new byte[] {9});
    }

    @Test
    void aDamagedChunkIsNotOverwrittenAndItsEditsAreKept() throws Exception {
        commit.save(new Snapshot(OTHER, 0, Voxels.getDefaultInstance()));
        commit.markStale(CHUNK);
        commit.markStale(OTHER);
        commit.journal(
                1,
                JournalEntry.newBuilder()
                        .addAllDeltas(List.of(delta(CHUNK, 0, 8, 2), delta(OTHER, 0, 8, 2)))
                        .build());
        world.records().write(commit);
        folder.store()
                .write(List.of(new Write(Table.CHUNK, world.records().keys().chunk(CHUNK), new byte[] {9})));
        List<byte[]> before = values(Table.CHUNK);

        reopen();
        assertThat(world.chunks().load(List.of(CHUNK)).get(0)).isInstanceOf(ChunkSource.Corrupt.class);
        assertThat(values(Table.CHUNK)).containsExactlyElementsOf(before);
        assertThat(values(Table.QUARANTINE)).hasSize(2);
    }

    @Test
    void aPatchThatDoesNotDecodeIsMadeAnewFromTheChunksThatDo() throws Exception {
        commit.save(new Snapshot(CHUNK, 1, VoxelCodec.uniform(4)));
        commit.markStale(CHUNK);
        commit.save(new Snapshot(CHUNK.plus(0, 1, 0), 0, Voxels.getDefaultInstance()));
        commit.savePatch(CHUNK.atLevel(1), Voxels.getDefaultInstance());
        world.records().write(commit);

        reopen();
        Read<Voxels> patch =
                world.records().readPatches(List.of(CHUNK.atLevel(1))).get(0);
        assertThat(VoxelCodec.decode(((Read.Found<Voxels>) patch).value())).containsOnly((char) 4, Patches.UNTOUCHED);
    }

    @Test
    void aFailedReadNeverReachesTheGenerator() {
        folder.close();
        assertThat(world.chunks().load(List.of(CHUNK, OTHER)))
                .hasSize(2)
                .hasOnlyElementsOfType(ChunkSource.Failed.class);
    }

    private OpenWorld reopen() throws Exception {
        return OpenWorld.open(
                folder.store(),
                "main",
                new WorldConfig.Terrain(1L, "void", null, null, null, null),
                InstantSource.system());
    }

    private Snapshot load(ChunkPos chunk) {
        return ((ChunkSource.Loaded) world.chunks().load(List.of(chunk)).get(0)).snapshot();
    }

    private List<byte[]> values(Table table) throws StorageException {
        List<byte[]> values = new ArrayList<>();
        world.records().scan(table, (key, value) -> values.add(value));
        return values;
    }

    private static Delta delta(ChunkPos chunk, long fromRevision, int voxel, int block) {
        return Delta.newBuilder()
                .setChunk(chunk.toWire())
                .setFromRevision(fromRevision)
                .addChanges(Changes.pack(voxel, block))
                .build();
    }
}
