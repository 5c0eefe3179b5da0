package dev.loam.server.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.server.storage.Disk;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.Write;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    private static final long MEMORY_BYTES = 16 << 20;
    private static final byte[] KEY = {1};

    @TempDir
    Path dir;

    @Test
    void aNewFolderIsCreatedAndKeepsWhatIsWritten() throws Exception {
        try (DataFolder folder = DataFolder.open(dir.resolve("a/b"), MEMORY_BYTES)) {
            folder.store().write(List.of(new Write(Table.BAN, KEY, new byte[] {7})));
        }
        try (DataFolder folder = DataFolder.open(dir.resolve("a/b"), MEMORY_BYTES)) {
            assertThat(folder.store().read(Table.BAN, List.of(KEY))).containsExactly(new byte[] {7});
        }
    }

    @Test
    void aFolderInUseIsRefusedByName() throws Exception {
        try (DataFolder folder = DataFolder.open(dir, MEMORY_BYTES)) {
            assertThatThrownBy(() -> DataFolder.open(dir, MEMORY_BYTES))
                    .isInstanceOf(StartException.class)
                    .hasMessageContainingAll(folder.path().toString(), "in use");
        }
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws Exception {
        Path identity = Files.writeString(dir.resolve(DataFolder.IDENTITY), "format=2\n");
        assertThatThrownBy(() -> DataFolder.open(dir, MEMORY_BYTES)).hasMessageContaining("format version 2");
        assertThat(Disk.list(dir)).containsExactly(identity);
    }

    @Test
    void aLostStoreIsNotReplacedByAnEmptyOne() throws Exception {
        DataFolder.open(dir, MEMORY_BYTES).close();
        Disk.deleteTree(dir.resolve(DataFolder.STORE));
        assertThatThrownBy(() -> DataFolder.open(dir, MEMORY_BYTES)).hasMessageContaining("store is missing");
    }

    @Test
    void everyGaugeHasAValueUntilTheFolderIsClosed() throws Exception {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        try (DataFolder folder = DataFolder.open(dir, MEMORY_BYTES)) {
            folder.bindMetrics(registry);
            assertThat(registry.getMeters()).isNotEmpty().allMatch(meter -> ((Gauge) meter).value() >= 0);
        }
        assertThat(registry.get("loam.rocksdb.memory.bytes").gauge().value()).isNaN();
    }
}
