package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.admin.AdminException;
import dev.loam.protocol.v1.Delta;
import dev.loam.server.TestServer;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.embed.StartException;
import dev.loam.server.ops.PregenRoutes;
import dev.loam.server.storage.ChunkSource;
import dev.loam.server.storage.Commit;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.Snapshot;
import dev.loam.server.storage.format.JournalEntry;
import dev.loam.server.tools.StoppedWorld;
import dev.loam.server.world.Bounds;
import dev.loam.server.world.Ticket;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PregenTest {
    @TempDir
    Path data;

    @Test
    void pregenStoresEachChunkOnceAndLeavesEditsAlone() throws StartException {
        Cli loam = new Cli(data);
        // The flat world has one mixed chunk in each column, and discs of radius 2, 4 and 8 have 13, 49 and 197.
        assertThat(stored(loam, "--radius 64 --set world.generator=flat")).isEqualTo(13);

        try (TestServer server = new TestServer(data)) {
            loam.ok("block set 200 -1 0 water");
            server.restart();
            loam.ok("block set 100 -1 0 water");
            assertThat(stored(loam, "--radius 128")).isEqualTo(49 - 13 - 1);
            assertThat(loam.fails(2, "pregen --radius 1 --set world.seed=1")).contains("stopped world");
            server.close();

            assertThat(stored(loam, "--radius 256")).isEqualTo(197 - 49 - 1);
            assertThat(loam.ok("pregen --radius 256")).contains("197 columns", "0 new chunks");
            assertThat(stored(loam, "--radius 0 --x -9000 --z 9000")).isEqualTo(1);

            server.restart();
            assertThat(loam.ok("block get 100 -1 0")).isEqualTo("water");
            assertThat(loam.ok("block get 200 -1 0")).isEqualTo("water");
            assertThat(loam.ok("block get 201 -1 0")).isEqualTo("grass");
        }
    }

    @Test
    void onAStoppedWorldPregenStoresEachMixedChunkAndKeepsEditsThatAreOnlyInTheJournal() throws Exception {
        Cli loam = new Cli(data);
        String area = "--radius 40 --x -1 --z 127";
        ChunkPos edited = new ChunkPos(-1, -4, 3);
        WorldConfig.Terrain hills = new WorldConfig.Terrain(1L, "hills", null, null, null, null);
        try (DataFolder folder = StoppedWorld.open(data)) {
            Commit commit = new Commit();
            Delta.Builder delta = Delta.newBuilder().setChunk(edited.toWire()).addChanges(Changes.pack(0, 5));
            commit.journal(1, JournalEntry.newBuilder().addDeltas(delta).build());
            OpenWorld.open(folder.store(), "main", hills, InstantSource.system())
                    .records()
                    .write(commit);
        }

        int stored = stored(loam, area);

        try (DataFolder folder = StoppedWorld.open(data)) {
            OpenWorld world = OpenWorld.open(folder.store(), "main", hills, InstantSource.system());
            List<ChunkPos> chunks = new ArrayList<>();
            for (ColumnPos column : columns(new PregenArea(edited.column(), 2, Bounds.of(Geometry.plane(), 1000)))) {
                IntStream.range(-8, 16).forEach(y -> chunks.add(column.chunk(y)));
            }
            int mixed = 0;
            for (ChunkSource.Result result : world.chunks().load(chunks)) {
                ChunkSource.Loaded loaded = (ChunkSource.Loaded) result;
                Snapshot chunk = loaded.snapshot();
                char[] expected = new char[ChunkPos.VOLUME];
                int uniform = world.generator().generate(chunk.chunk(), expected);
                if (chunk.chunk().equals(edited)) {
                    expected[0] = 5;
                }
                assertThat(chunk.voxels())
                        .isEqualTo(uniform < 0 ? VoxelCodec.encode(expected) : VoxelCodec.uniform(uniform));
                assertThat(loaded.stored()).isEqualTo(chunk.voxels().hasEncoded());
                mixed += loaded.stored() ? 1 : 0;
            }
            assertThat(stored).isEqualTo(mixed - 1).isGreaterThan(50);
        }
    }

    @Test
    void tilesCoverTheDiscOnceInTheStoresOrderAndStopAtTheBorder() {
        ColumnPos centre = new ColumnPos(-(1L << 50) - 3, 21);
        PregenArea area = new PregenArea(centre, 30, Bounds.of(Geometry.plane(), 1L << 59));

        assertThat(area.tiles().stream()
                        .map(tile -> new Keys("main").chunk(tile.chunk(0)))
                        .toList())
                .isSortedAccordingTo(Arrays::compareUnsigned);
        assertThat(columns(area)).doesNotHaveDuplicates();
        assertThat(columns(area))
                .hasSameElementsAs(new Ticket(centre, "disc", "", 30, false, null).columns(Geometry.plane()));
        assertThat(columns(new PregenArea(new ColumnPos(0, 0), 30, Bounds.of(Geometry.plane(), 40))))
                .hasSize(4 * 4);
    }

    @Test
    void pregenWaitsOutABusyWorldAndSaysHowFarItCameWhenRefusedForGood() throws Exception {
        PregenArea area = new PregenArea(new ColumnPos(2, 4), 1, Bounds.of(Geometry.plane(), 1000));
        AtomicInteger calls = new AtomicInteger();
        Pregen.Target busyOnce = Pregen.through(order -> {
            if (calls.incrementAndGet() == 1) {
                throw new AdminException(503, "busy");
            }
            return new PregenRoutes.Stored(order.columns().size());
        });
        Pregen.Target broken = Pregen.through(order -> {
            throw new AdminException(409, "no");
        });

        assertThat(Pregen.run(area, busyOnce, 1, new Progress()).chunksStored()).isEqualTo(5);
        assertThatThrownBy(() -> Pregen.run(area, broken, 1, new Progress())).hasMessageContaining("0 of 5 columns");
    }

    private static List<ColumnPos> columns(PregenArea area) {
        return area.tiles().stream()
                .flatMap(tile -> area.columnsOf(tile).stream())
                .toList();
    }

    private static int stored(Cli loam, String options) {
        return loam.json("pregen " + options).get("chunks_stored").getAsInt();
    }
}
