package dev.loam.server.embed;

import dev.loam.server.storage.BackupDirectory;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.FolderLock;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.rocks.RocksStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes a data folder out of a backup. The store is built aside and verified, and then appears in one step. */
public final class Restore {
    private Restore() {}

    public static BackupDirectory.Entry run(BackupDirectory backups, long number, Path dataDir, Progress progress)
            throws StartException {
        Path path = dataDir.toAbsolutePath().normalize();
        try {
            requireNoWorld(path);
            BackupDirectory.Entry entry = backups.entry(number);
            FolderLock lock = FolderLock.take(Disk.createFolder(path));
            try (lock) {
                requireNoWorld(path);
                fill(backups, number, path, progress);
            }
            return entry;
        } catch (IOException | StorageException | LinkageError e) {
            String cause = e instanceof Exception failure ? Disk.explain(failure) : DataFolder.explain(e);
            throw StartException.failed("cannot restore backup " + number + " to " + path + ": " + cause, e);
        }
    }

    private static void requireNoWorld(Path path) throws IOException {
        if (DataFolder.exists(path)) {
            throw new IOException("it already holds a world; move that away, or give another --data");
        }
    }

    private static void fill(BackupDirectory backups, long number, Path path, Progress progress)
            throws IOException, StorageException {
        Path draft = path.resolve(DataFolder.SCRATCH);
        Disk.deleteTree(draft);
        try {
            backups.extract(number, Files.createDirectory(draft), progress);
            NativeLibraries.load(path.resolve(DataFolder.NATIVE));
            RocksStore.create(draft);
            Disk.rename(draft, path.resolve(DataFolder.STORE));
        } finally {
            Disk.deleteTree(draft);
        }
        backups.identity().write(path.resolve(DataFolder.IDENTITY));
    }
}
