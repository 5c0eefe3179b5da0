package dev.loam.server.process;

import static dev.loam.protocol.v1.EditResult.Status.COMMITTED;
import static dev.loam.protocol.v1.EditResult.Status.STORAGE_UNAVAILABLE;
import static dev.loam.server.TestServer.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.loam.client.BlockEdit;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Disks that fill up or lose power. It mounts them, so it needs root. */
@Tag("system")
class DiskTest {
    private static final BlockPos OLD = new BlockPos(1, 1, 1);
    private static final BlockPos REFUSED = new BlockPos(2, 1, 1);
    private static final BlockPos NEW = new BlockPos(3, 1, 1);

    private final List<Path> mounts = new ArrayList<>();

    @TempDir
    Path scratch;

    private ServerProcess server;

    @BeforeEach
    void install() throws IOException {
        server = new ServerProcess(
                scratch, "world.generator=flat", "rules.changes_per_second=1000000", Workload.SNAPSHOTS_SOON);
    }

    @AfterEach
    void unmount() throws Exception {
        server.close();
        for (Path mount : mounts) {
            run("umount", mount);
        }
    }

    /** The image behind a loop device has only what was written to the device, as a disk has when the power goes. */
    @Test
    void acknowledgedEditsAndTicketsSurviveALossOfPower() throws Exception {
        Path image = scratch.resolve("0.img");
        run("mkfs.ext4", "-q", "-E", "lazy_itable_init=0", image, "256M");
        Path disk = mount("-oloop", image);
        Workload workload = new Workload(scratch.resolve("ledger"));
        server.start(disk.resolve("data"));
        for (int round = 1; round <= 2; round++) {
            workload.start(server);
            Thread.sleep(500);
            server.kill();
            Files.writeString(disk.resolve("control"), "never synced");
            Path copy = scratch.resolve(round + ".img");
            run("cp", "--sparse=always", image, copy);
            workload.finish();

            image = copy;
            disk = mount("-oloop", image);
            assertThat(disk.resolve("control").toFile().length()).isZero();
            server.start(disk.resolve("data"));
            assertThat(workload.verify(server)).isPositive();
        }
    }

    @Test
    void onAFullDiskPlayersWalkOnAndSavingResumesByItself() throws Exception {
        Path disk = mount("-ttmpfs", "-osize=256m", "tmpfs");
        server.start(disk.resolve("data"));
        try (WorldClient ada = join("ada")) {
            int stone = ada.world().blockId("stone");
            Position home = ada.position();
            assertThat(await(ada.setBlock(OLD, stone)).getStatus()).isEqualTo(COMMITTED);

            Path filler = fill(disk);
            List<CompletableFuture<EditResult>> caught = editUntilWritesFail(ada, stone);

            EditResult refusal = await(ada.setBlock(REFUSED, stone));
            assertThat(refusal.getStatus()).isEqualTo(STORAGE_UNAVAILABLE);
            assertThat(refusal.getDetail()).contains("cannot write");
            assertThat(server.get("/readyz").status()).isEqualTo(503);
            assertThat(server.get("/readyz").body()).contains("storage cannot be written");
            assertThat(server.get("/healthz").status()).isEqualTo(200);
            assertThat(server.metric("loam_storage_errors_total")).isPositive();
            ada.move(home.plus(100, 0, 0));
            await(ada.wholeView());
            try (WorldClient bob = join("bob")) {
                assertThat(bob.world().block(OLD)).hasValue(stone);
            }
            ada.teleport(home);
            await(ada.wholeView());

            Files.delete(filler);

            ServerProcess.await("readiness", () -> server.get("/readyz").status() == 200);
            caught.forEach(edit -> assertThat(await(edit).getStatus()).isIn(COMMITTED, STORAGE_UNAVAILABLE));
            assertThat(await(ada.setBlock(NEW, stone)).getStatus()).isEqualTo(COMMITTED);
            assertThat(server.log()).containsOnlyOnce("Cannot save").containsOnlyOnce("Saving works again");
        }
        server.kill();
        server.start(disk.resolve("data"));
        try (WorldClient ada = join("ada")) {
            int stone = ada.world().blockId("stone");
            assertThat(Stream.of(OLD, REFUSED, NEW)
                            .map(at -> ada.world().block(at).orElseThrow()))
                    .containsExactly(stone, 0, stone);
        }
    }

    /** The log may have room set aside, which has to be used up first. */
    private List<CompletableFuture<EditResult>> editUntilWritesFail(WorldClient player, int block) {
        List<BlockEdit> cube = IntStream.range(0, 4096)
                .mapToObj(i -> BlockEdit.set(new BlockPos(i % 16, 8 + i / 256, i / 16 % 16), block))
                .toList();
        List<CompletableFuture<EditResult>> edits = new ArrayList<>();
        ServerProcess.await("a failed write", () -> {
            edits.add(player.edit(cube));
            return server.metric("loam_storage_writable") == 0;
        });
        return edits;
    }

    private WorldClient join(String name) throws IOException {
        WorldClient player = await(server.player(name).connect());
        await(player.wholeView());
        return player;
    }

    private static Path fill(Path disk) throws IOException {
        Path filler = disk.resolve("filler");
        try (InputStream zeros = Files.newInputStream(Path.of("/dev/zero"))) {
            assertThatIOException().isThrownBy(() -> Files.copy(zeros, filler));
        }
        assertThat(Files.getFileStore(disk).getUsableSpace()).isZero();
        return filler;
    }

    private Path mount(Object... source) throws Exception {
        Path point = Files.createDirectory(scratch.resolve("disk-" + mounts.size()));
        run(Stream.of(List.of("mount"), List.of(source), List.of(point))
                .flatMap(List::stream)
                .toArray());
        mounts.add(point);
        return point;
    }

    private static void run(Object... command) throws Exception {
        Process process = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
