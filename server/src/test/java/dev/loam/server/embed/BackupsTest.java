package dev.loam.server.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.storage.BackupDirectory;
import dev.loam.server.storage.BackupWriter;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StoreFiles;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupsTest {
    private static final long MEMORY_BYTES = 8 << 20;
    private static final int LARGE_BYTES = 500_000;
    private static final byte[] KEY = {1};

    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();

    @TempDir
    Path dir;

    private Path target;
    private DataFolder folder;
    private Backups backups;

    @BeforeEach
    void open() throws Exception {
        target = dir.resolve("backups");
        folder = DataFolder.open(dir.resolve("data"), MEMORY_BYTES);
        folder.store().write(List.of(new Write(Table.CHUNK, KEY, new byte[LARGE_BYTES])));
        mark(1);
        backups = new Backups(folder, InstantSource.system());
        backups.bindMetrics(registry);
    }

    @AfterEach
    void close() {
        backups.close();
        folder.close();
    }

    @Test
    void aLaterBackupCopiesOnlyWhatIsNewAndEachRestoresItsOwnMoment() throws Exception {
        assertThat(take().copiedBytes()).isGreaterThan(LARGE_BYTES);
        mark(2);
        BackupWriter.Taken second = take();
        mark(3);
        assertThat(second.copiedBytes()).isLessThan(second.bytes() - LARGE_BYTES);
        assertThat(restoredMark(1)).isEqualTo(1);
        assertThat(restoredMark(2)).isEqualTo(2);
    }

    @Test
    void theDirectoryIsPrivateAndHoldsNoSecret() throws Exception {
        Files.writeString(folder.path().resolve("token.secret"), "hush");
        take();
        assertThat(Files.getPosixFilePermissions(target)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Disk.list(target.resolve("files")))
                .noneMatch(file -> file.toString().contains("secret"));
    }

    @Test
    void aDifferentWorldOrOtherFilesAreNotMixedIn() throws Exception {
        take();
        try (DataFolder other = DataFolder.open(dir.resolve("other"), MEMORY_BYTES);
                Backups others = new Backups(other, InstantSource.system())) {
            assertThatThrownBy(() -> others.take(target, new Progress())).hasMessageContaining("a different world");
        }
        assertThatThrownBy(() -> backups.take(dir, new Progress())).hasMessageContaining("other files");
        assertThat(registry.get("loam.backup.failures").functionCounter().count())
                .isEqualTo(1);
        assertThat(BackupDirectory.open(target).numbers()).containsExactly(1L);
        assertThat(restoredMark(1)).isEqualTo(1);
    }

    @Test
    void aDamagedBackupRestoresNothingAndTheNextOneIsWhole() throws Exception {
        take();
        StoreFiles.flip(StoreFiles.largest(target.resolve("files"), ".sst"), 1000);
        assertThatThrownBy(() -> restoredMark(1)).hasMessageContaining("checksum is wrong");
        assertThat(Disk.list(dir.resolve("restored1"))).containsExactly(dir.resolve("restored1/lock"));

        take();
        assertThat(restoredMark(2)).isEqualTo(1);
    }

    @Test
    void restoringNeverOverwritesAWorld() throws Exception {
        take();
        restoredMark(1);
        assertThatThrownBy(() -> restoredMark(1)).hasMessageContaining("already holds a world");
    }

    @Test
    void aScheduleKeepsOnlyTheNewest() throws Exception {
        backups.schedule(new ServerConfig.Backup(target, Duration.ofMillis(20), 2));
        await().ignoreExceptions().until(() -> BackupDirectory.open(target).newest() >= 5);
        backups.close();

        BackupDirectory directory = BackupDirectory.open(target);
        assertThat(directory.numbers())
                .as("the stop may fall between a backup and its pruning")
                .hasSizeBetween(2, 3);
        assertThat(Disk.list(target.resolve("files"))).doesNotContain(target.resolve("files/1-CURRENT"));
        assertThat(restoredMark(directory.newest())).isEqualTo(1);
        assertThat(registry.get("loam.backup.last.success.timestamp.seconds")
                        .gauge()
                        .value())
                .isPositive();
    }

    private BackupWriter.Taken take() throws Exception {
        return backups.take(target, new Progress());
    }

    private void mark(int mark) throws Exception {
        folder.store().write(List.of(new Write(Table.BAN, KEY, new byte[] {(byte) mark})));
    }

    private int restoredMark(long number) throws Exception {
        Path data = dir.resolve("restored" + number);
        Restore.run(BackupDirectory.open(target), number, data, new Progress());
        try (DataFolder restored = DataFolder.open(data, MEMORY_BYTES)) {
            assertThat(restored.store().read(Table.CHUNK, List.of(KEY)).get(0)).hasSize(LARGE_BYTES);
            return restored.store().read(Table.BAN, List.of(KEY)).get(0)[0];
        }
    }
}
