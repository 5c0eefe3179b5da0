package dev.loam.server.embed;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.net.Directory;
import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.BackupRoutes;
import dev.loam.server.ops.ClusterRoutes;
import dev.loam.server.ops.Peers;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server with its worlds in its own folder. They all start with it, and run until it stops. */
final class Alone implements Deployment {
    private static final Logger LOG = LoggerFactory.getLogger(Alone.class);

    private final DataFolder folder;
    private final ServerConfig config;
    private final Backups backups;

    Alone(Path dataDir, ServerConfig config, MemoryBudget memory) throws StartException {
        DataFolder.refuseIfClusters(dataDir);
        folder = DataFolder.open(dataDir, memory.storeBytes());
        this.config = config;
        backups = new Backups(folder, InstantSource.system());
    }

    @Override
    public Path path() {
        return folder.path();
    }

    @Override
    public WorldStore store() {
        return folder.store();
    }

    @Override
    public Finders prepare(RunningWorlds worlds, BanList bans, MeterRegistry meters) throws StartException {
        folder.bindMetrics(meters);
        backups.bindMetrics(meters);
        for (String name : config.worldNames()) {
            worlds.start(name, folder.store());
        }
        AllHere all = new AllHere(worlds.byName());
        return new Finders(all, all);
    }

    @Override
    public void open(Front front, Parts parts) throws StorageException {
        BackupRoutes.addTo(front.ops().routes(), backups::take);
        ClusterRoutes.addTo(front.ops().routes(), () -> {
            throw ApiException.conflict("this server stands alone: only servers with a storage.url form a cluster");
        });
        backups.schedule(config.backup());
        folder.worldNames().forEach(name -> config.whyNotServed(name).ifPresent(LOG::warn));
    }

    @Override
    public void close() {
        try (folder) {
            backups.close();
        }
    }

    private record AllHere(Map<String, World> worlds) implements Directory, Peers {
        @Override
        public Set<String> worldNames() {
            return worlds.keySet();
        }

        @Override
        public CompletableFuture<Place> find(String world) {
            return completedFuture(new Here(requireNonNull(local(world)), null));
        }

        @Override
        public @Nullable World local(String world) {
            return worlds.get(world);
        }
    }
}
