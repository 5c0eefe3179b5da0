package dev.loam.server.storage.rocks;

import dev.loam.server.embed.DataFolder;
import dev.loam.server.storage.StoreContract;
import dev.loam.server.storage.WorldStore;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class RocksContractTest extends StoreContract {
    @TempDir
    Path dir;

    private DataFolder folder;

    @BeforeEach
    void open() throws Exception {
        folder = DataFolder.open(dir, 8 << 20);
    }

    @AfterEach
    void close() {
        folder.close();
    }

    @Override
    protected WorldStore store() {
        return folder.store();
    }

    @Override
    protected void reopen() throws Exception {
        close();
        open();
    }
}
