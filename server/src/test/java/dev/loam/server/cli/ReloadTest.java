package dev.loam.server.cli;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.WorldClient;
import dev.loam.server.TestServer;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.embed.LoamServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    @Test
    void aReloadChangesLiveViewsAndLimitsAndABadOneChangesNothing(@TempDir Path dir) throws Exception {
        Path file = Files.writeString(dir.resolve("loam.conf"), "world.generator = flat\nloading.distance = 64");
        Cli loam = new Cli(dir.resolve("data"));
        try (LoamServer server =
                        LoamServer.start(loam.data(), new ConfigSource(file, Map.of(), TestServer.FREE_PORTS));
                WorldClient ann =
                        await(WorldClient.to("127.0.0.1", server.info().gamePort())
                                .token(loam.ok("token ann"))
                                .connect())) {
            await(ann.wholeView());
            String before = loam.ok("config");
            assertThat(before).containsPattern("loading.distance +64 +\\S*loam.conf:2");
            assertThat(before).containsPattern("ops.port +0 +--set").containsPattern("players.max +5000 +default");
            assertThat(loam.ok("reload")).isEqualTo("Nothing has changed.");

            Files.writeString(file, "world.generator = flat\nloading.distance = 256\nloading.distanse = 1");
            assertThat(loam.fails(2, "reload")).contains("nothing was reloaded", "loading.distanse");
            Files.writeString(file, "world.generator = flat\nloading.distance = 256\nplayers.max = 3");
            assertThat(loam.fails(2, "reload")).contains("players.max needs a restart");
            Files.delete(file);
            assertThat(loam.fails(2, "reload")).contains("cannot read");
            assertThat(loam.ok("config")).isEqualTo(before);
            assertThat(ann.world().heldCount()).isEqualTo(33);

            Files.writeString(file, "world.generator = flat\nloading.distance = 256\nrules.reach = 9");
            assertThat(loam.ok("reload")).containsPattern("loading.distance +256");
            Awaitility.await().until(() -> ann.world().heldCount() == 2109);
            assertThat(ann.limits().getReach()).isEqualTo(9);
            assertThat(loam.ok("config")).containsPattern("loading.distance +256");
            assertThat(loam.ok("config --set loading.distance=96")).containsPattern("loading.distance +96 +--set");
        }
        assertThat(loam.ok("config")).containsPattern("loading.distance +256 +default");
    }
}
