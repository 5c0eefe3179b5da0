package dev.loam.server.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.VoxelCodec;
import dev.loam.protocol.v1.Voxels;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.storage.Commit;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.Snapshot;
import dev.loam.server.storage.StoreFiles;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import dev.loam.server.storage.format.StoredTicket;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckRepairTest {
    private static final ChunkPos HEALTHY = new ChunkPos(0, 0, 0);
    private static final byte[] JUNK = {1, 2, 3, 4, 5, 6};
    private static final Keys KEYS = new Keys("main");

    @TempDir
    Path dir;

    private DataFolder folder;
    private OpenWorld world;

    @BeforeEach
    void open() throws Exception {
        folder = StoppedWorld.open(dir);
        world = OpenWorld.open(
                folder.store(), "main", Terrain.config("world.generator=flat").terrain(), InstantSource.system());
        save(HEALTHY, VoxelCodec.uniform(1));
    }

    @AfterEach
    void close() {
        folder.close();
    }

    @Test
    void eachKindOfDamageIsFoundAndRepairedAndItsBytesKept() throws Exception {
        StoredTicket ticket = StoredTicket.newBuilder()
                .setColumn(new ChunkPos(-4, 0, 9).toWire())
                .setOwner("it's\n")
                .build();
        folder.store()
                .write(List.of(
                        new Write(Table.CHUNK, KEYS.chunk(new ChunkPos(-1, -6, 7)), JUNK),
                        new Write(Table.TICKET, KEYS.ticket(ticket), JUNK),
                        new Write(Table.PLAYER, Keys.player("ann"), JUNK)));
        save(new ChunkPos(1, 0, 0), Voxels.getDefaultInstance());
        save(new ChunkPos(2, 0, 0), VoxelCodec.uniform(world.blocks().names().size()));

        assertThat(check().damage())
                .extracting(Check.Damage::remedy)
                .containsExactlyInAnyOrder(
                        "loam repair chunk -1 -6 7",
                        "loam repair chunk 1 0 0",
                        "loam repair chunk 2 0 0",
                        "loam repair ticket -4 9 --owner 'it'\\''s?'",
                        "loam repair player ann");

        Repair repair = new Repair(folder.store(), "main");
        repair.chunk(new ChunkPos(-1, -6, 7));
        repair.chunk(new ChunkPos(1, 0, 0));
        repair.chunk(new ChunkPos(2, 0, 0));
        repair.ticket(new ColumnPos(-4, 9), ticket.getOwner());
        repair.player("ann");
        assertThat(check().damaged()).isZero();
        assertThat(check().records()).containsEntry("chunk", 1L).containsEntry("quarantine", 5L);
        List<byte[]> kept = new ArrayList<>();
        world.records().scan(Table.QUARANTINE, (key, value) -> kept.add(value));
        assertThat(kept).contains(JUNK);
    }

    @Test
    void aHealthyOrAbsentRecordIsNotRepaired() throws Exception {
        Repair repair = new Repair(folder.store(), "main");
        assertThatThrownBy(() -> repair.chunk(HEALTHY)).hasMessageContaining("is not damaged");
        assertThatThrownBy(() -> repair.player("bob")).hasMessageContaining("is not stored");
        assertThat(check().records()).containsEntry("chunk", 1L).containsEntry("quarantine", 0L);
    }

    @Test
    void damageToRocksDbsOwnBlockIsReportedWithWhatCanBeDone() throws Exception {
        ChunkBox box = new ChunkBox(HEALTHY, new ChunkPos(3, 3, 3));
        Commit commit = new Commit();
        Terrain.madeUp(box).forEach((chunk, voxels) -> commit.save(new Snapshot(chunk, 0, VoxelCodec.encode(voxels))));
        world.records().write(commit);
        folder.close();
        StoreFiles.flip(StoreFiles.largest(dir.resolve("store"), ".sst"), 10);
        folder = StoppedWorld.openExisting(dir);

        assertThat(check().damage())
                .singleElement()
                .extracting(Check.Damage::remedy)
                .asString()
                .contains("restore a backup");
        assertThat(check().records().get("chunk")).isBetween(1L, 63L);
        assertThatThrownBy(() -> new Repair(folder.store(), "main").chunk(HEALTHY))
                .hasMessageContaining("restore a backup");
    }

    private Check.Report check() throws Exception {
        return Check.run(folder.store(), new Progress());
    }

    private void save(ChunkPos chunk, Voxels voxels) throws Exception {
        Commit commit = new Commit();
        commit.save(new Snapshot(chunk, 0, voxels));
        world.records().write(commit);
    }
}
