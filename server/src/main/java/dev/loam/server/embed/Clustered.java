package dev.loam.server.embed;

import static java.util.Objects.requireNonNull;

import dev.loam.server.auth.Secrets;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.cluster.Hosting;
import dev.loam.server.embed.cluster.Member;
import dev.loam.server.embed.cluster.SharedKeys;
import dev.loam.server.net.Whereabouts;
import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.BackupRoutes;
import dev.loam.server.ops.ClusterRoutes;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.FolderLock;
import dev.loam.server.storage.Identity;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.PostgresStore;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server with its worlds in PostgreSQL. Its folder holds copies of the cluster's secrets, and nothing to lose. */
public final class Clustered implements Deployment {
    public static final String HOW_TO_BACK_UP = "the worlds are in PostgreSQL, which has its own backups: take one with"
            + " pg_dump or pg_basebackup, and restore it with pg_restore while no server runs (docs/scaling.md)";

    private static final Logger LOG = LoggerFactory.getLogger(Clustered.class);

    private final Path path;
    private final ServerConfig config;
    private final Parts own;
    private final String folderId;
    private final Database database;
    private final WorldStore store;
    private final SharedKeys keys;
    private @Nullable Member member;
    private @Nullable Whereabouts players;

    private Clustered(Path path, ServerConfig config, Parts own) throws IOException, StorageException {
        this.path = path;
        this.config = config;
        this.own = own;
        own.add(FolderLock.take(Disk.createFolder(path)));
        NativeLibraries.loadAllButRocksDb(path.resolve(DataFolder.NATIVE));
        database = own.add(Database.open(requireNonNull(config.database())));
        store = PostgresStore.unfenced(database);
        Path marker = path.resolve(DataFolder.MEMBER);
        if (!Files.exists(marker)) {
            Identity.random().write(marker);
        }
        folderId = Identity.read(marker).id();
        keys = SharedKeys.adopt(database, path);
        if (config.tls().certificate() == null && config.tls().mode() != ServerConfig.Tls.Mode.OFF) {
            keys.adoptCertificate();
        }
        if (DataFolder.exists(path)) {
            LOG.warn("The worlds in {} are not served, since storage.url is set. `loam copy` moves them there.", path);
        }
    }

    static Deployment open(Path dataDir, ServerConfig config) throws StartException {
        Path path = dataDir.toAbsolutePath().normalize();
        Parts own = new Parts();
        Clustered opened = null;
        try {
            opened = new Clustered(path, config, own);
            return opened;
        } catch (StorageException e) {
            throw StartException.failed(e.getMessage(), e);
        } catch (IOException | LinkageError e) {
            throw StartException.failed("cannot open the data folder " + path + ": " + DataFolder.explain(e), e);
        } finally {
            if (opened == null) {
                own.closeAll();
            }
        }
    }

    /** The cluster's secrets, for a command that needs them while no server runs in the folder. */
    public static Secrets secrets(Path dataDir, ServerConfig.Database config) throws IOException, StorageException {
        try (Database database = Database.open(config)) {
            SharedKeys.adopt(database, dataDir);
        }
        return Secrets.open(dataDir);
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public WorldStore store() {
        return store;
    }

    /** A standby finds a mistake in a world's settings now, and not when it is needed. */
    @Override
    public Finders prepare(RunningWorlds worlds, BanList bans, MeterRegistry meters) throws StartException {
        for (WorldConfig world : config.worlds()) {
            OpenWorld.requireFit(store, world);
        }
        Rehearsal.run();
        Member made = own.add(new Member(config, database, folderId, bans, new Host(worlds)));
        member = made;
        made.bindMetrics(meters);
        return new Finders(made.directory(), made.peers());
    }

    @Override
    public void open(Front front, Parts parts) throws StartException {
        Member joining = requireNonNull(member);
        players = front.players();
        BackupRoutes.addTo(front.ops().routes(), (directory, progress) -> {
            throw ApiException.conflict(HOW_TO_BACK_UP);
        });
        ClusterRoutes.addTo(front.ops().routes(), joining::controls);
        front.ops().dependOn(database::absence);
        parts.add(joining::leave);
        try {
            joining.join(front.endpoint().get(), front.players(), front.ops(), keys);
        } catch (StartException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw StartException.failed("cannot join the cluster: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        own.closeAll();
    }

    private final class Host implements Hosting {
        private final RunningWorlds worlds;

        Host(RunningWorlds worlds) {
            this.worlds = worlds;
        }

        @Override
        public void knowOf(Set<String> names) {
            worlds.knowOf(names);
        }

        @Override
        public World start(String world, WorldStore fenced) throws StartException {
            return worlds.start(world, fenced);
        }

        @Override
        public void stop(String world) {
            worlds.stop(world);
        }

        @Override
        public void abandon(String world) {
            worlds.abandon(world);
        }

        @Override
        public void gone(World world) {
            requireNonNull(players).worldGone(world);
        }
    }
}
