package dev.loam.server.embed;

import dev.loam.server.storage.CorruptionException;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.FolderLock;
import dev.loam.server.storage.Identity;
import dev.loam.server.storage.Keys;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.Table;
import dev.loam.server.storage.WorldStore;
import dev.loam.server.storage.rocks.RocksMetrics;
import dev.loam.server.storage.rocks.RocksStore;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server's folder, held by this process alone, with its store open. Open it before using Netty or zstd. */
public final class DataFolder implements OpenStore {
    static final String IDENTITY = "loam.properties";
    static final String STORE = "store";
    static final String NATIVE = "native";

    /** Marks the folder of a server on PostgreSQL, and tells that server from others. */
    static final String MEMBER = "member.properties";

    /** Holds a store that is being made or backed up. What a crash leaves there goes at the next start. */
    static final String SCRATCH = "store.tmp";

    private final Path path;
    private final FolderLock lock;
    private final Identity identity;
    private final RocksStore store;

    private DataFolder(Path path, FolderLock lock, long storeMemoryBytes) throws IOException, StorageException {
        this.path = path;
        this.lock = lock;
        NativeLibraries.load(path.resolve(NATIVE));
        Disk.deleteTree(path.resolve(SCRATCH));
        Path storePath = path.resolve(STORE);
        if (!Files.exists(path.resolve(IDENTITY))) {
            if (!Files.exists(storePath)) {
                RocksStore.create(path.resolve(SCRATCH));
                Disk.rename(path.resolve(SCRATCH), storePath);
            }
            Identity.random().write(path.resolve(IDENTITY));
        }
        if (!Files.exists(storePath)) {
            throw new CorruptionException(storePath + " is missing");
        }
        if (!Files.isWritable(storePath)) {
            throw new AccessDeniedException(storePath.toString());
        }
        identity = Identity.read(path.resolve(IDENTITY));
        store = RocksStore.open(storePath, storeMemoryBytes);
    }

    /** Creates the folder and its store if need be. RocksDB's caches and memtables share the given memory. */
    public static DataFolder open(Path dir, long storeMemoryBytes) throws StartException {
        Path path = dir.toAbsolutePath().normalize();
        FolderLock lock = null;
        try {
            if (Files.exists(path.resolve(IDENTITY))) {
                Identity.read(path.resolve(IDENTITY));
            }
            lock = FolderLock.take(Disk.createFolder(path));
            return new DataFolder(path, lock, storeMemoryBytes);
        } catch (IOException | StorageException | LinkageError e) {
            if (lock != null) {
                lock.close();
            }
            throw StartException.failed("cannot open the data folder " + path + ": " + explain(e), e);
        }
    }

    /** Whether a folder has been opened before, and so holds a store. */
    public static boolean exists(Path dir) {
        return Files.exists(dir.resolve(IDENTITY)) || Files.exists(dir.resolve(STORE));
    }

    /** Whether a server on PostgreSQL has used the folder, and it has no store of its own. */
    public static boolean belongsToCluster(Path dir) {
        return Files.exists(dir.resolve(MEMBER)) && !exists(dir);
    }

    /** A forgotten setting must not make a new, empty world. */
    static void refuseIfClusters(Path dir) throws StartException {
        if (belongsToCluster(dir)) {
            throw StartException.misconfigured(
                    "the worlds of " + dir.toAbsolutePath().normalize()
                            + " are in PostgreSQL: set storage.url as its server has it, or use another --data");
        }
    }

    static String explain(Throwable failure) {
        if (failure instanceof CorruptionException) {
            return failure.getMessage() + "; restore a backup";
        }
        if (failure instanceof Exception e) {
            return Disk.explain(e);
        }
        return "native code cannot be loaded from it (%s); if it is mounted noexec, put the libraries on java.library.path"
                .formatted(
                        String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public WorldStore store() {
        return store;
    }

    public void bindMetrics(MeterRegistry registry) {
        RocksMetrics.bind(store, registry);
    }

    /** The stored worlds, but for any that damage hides. Reporting that is left to whatever needs them. */
    List<String> worldNames() throws StorageException {
        List<String> names = new ArrayList<>();
        store.scanPastDamage(Table.WORLD, (key, value) -> names.add(Keys.worldOf(key)), gap -> {});
        return names;
    }

    Identity identity() {
        return identity;
    }

    void checkpoint(Path target) throws StorageException {
        store.checkpoint(target);
    }

    /** Waits for the store's calls in progress. */
    @Override
    public void close() {
        try (lock) {
            store.close();
        }
    }
}
