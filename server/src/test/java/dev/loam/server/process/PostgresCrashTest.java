package dev.loam.server.process;

import dev.loam.server.Postgres;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** The same crashes, with a database for each data folder. */
@Tag("system")
class PostgresCrashTest extends CrashTest {
    private final Map<Path, Postgres> databases = new HashMap<>();

    @Override
    int usualRounds() {
        return 1;
    }

    @Override
    List<String> storageOf(Path folder) {
        return databases.computeIfAbsent(folder, key -> new Postgres()).settings();
    }

    @Override
    void pretendANewerFormat() {
        databases.get(data).query("UPDATE loam_setting SET value = '999' WHERE name = 'format'");
    }
}
