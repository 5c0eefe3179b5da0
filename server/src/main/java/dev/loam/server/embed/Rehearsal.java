package dev.loam.server.embed;

import dev.loam.protocol.v1.BlockChange;
import dev.loam.protocol.v1.Edit;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.ops.Metrics;
import dev.loam.server.sandbox.Sandbox;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.Write;
import dev.loam.server.world.BlockEdit;
import dev.loam.server.world.WorldAdmin;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts, edits and stops a world that is stored nowhere. A standby would otherwise load the engine's classes during its
 * first takeover, while players wait. It has default settings and the bundled game, so that no user's module runs.
 */
final class Rehearsal implements WorldStore {
    private static final long MEMORY_BYTES = 32 << 20;

    private Rehearsal() {}

    static void run() throws StartException {
        ServerConfig config = new ConfigSource(null, Map.of(), List.of()).load().config();
        OpenWorld open =
                OpenWorld.open(new Rehearsal(), config.world(), List.of(new Sandbox()), InstantSource.system());
        try (Metrics metrics = new Metrics();
                RunningWorld running = new RunningWorld(
                        config,
                        config.world(),
                        open,
                        Set.copyOf(config.worldNames()),
                        List.of(),
                        metrics.registry(),
                        () -> MEMORY_BYTES)) {
            running.start();
            WorldAdmin admin = running.world().admin();
            Edit edit = Edit.newBuilder()
                    .addChanges(BlockChange.newBuilder()
                            .setAt(admin.info().getSpawn())
                            .setBlock(1))
                    .build();
            var unused = admin.edit(BlockEdit.from(edit))
                    .orTimeout(5, TimeUnit.SECONDS)
                    .handle((outcome, failure) -> true)
                    .join();
        }
    }

    @Override
    public List<byte @Nullable []> read(Table table, List<byte[]> keys) {
        return Arrays.asList(new byte[keys.size()][]);
    }

    @Override
    public void write(List<Write> writes) {}

    @Override
    public void scan(Table table, byte[] prefix, Visitor visitor) {}
}
