package dev.loam.server.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.server.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("system")
class DefaultStoreTest {
    @Test
    void aServerOnRocksDbLoadsNothingOfPostgreSql(@TempDir Path scratch) throws Exception {
        Path classes = scratch.resolve("classes.log");
        try (ServerProcess server = new ServerProcess(scratch, "world.generator=flat")) {
            server.runUnder(List.of(), ServerProcess.QUICK_START + " -Xlog:class+load:file=" + classes);
            server.start(scratch.resolve("data"));
            TestServer.await(server.player("ada").connect()).close();
            assertThat(server.terminate()).isZero();
        }

        assertThat(Files.readAllLines(classes))
                .anyMatch(line -> line.contains(" org.rocksdb."))
                .noneMatch(Pattern.compile(
                                " (org.postgresql|com.zaxxer|dev.loam.server.(storage.postgres|embed.cluster))[.]")
                        .asPredicate());
    }
}
