package dev.loam.server.storage;

import dev.loam.server.storage.format.StoredBackup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds and removes backups in a directory that it has locked. A backup exists once its manifest does, which is written
 * last and deleted first, so a crash leaves at most some copies that the next backup sweeps up. One thread.
 */
public final class BackupWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BackupWriter.class);

    /** What an empty volume holds, and what a crash during the first backup may have left. */
    private static final Set<String> HARMLESS =
            Set.of("lost+found", FolderLock.FILE, BackupDirectory.IDENTITY + ".tmp");

    /** A new backup, and how much of it the directory did not have yet. */
    public record Taken(String directory, long number, long bytes, long copiedBytes) {}

    private final Path root;
    private final FolderLock lock;
    private final BackupDirectory directory;

    private BackupWriter(Path root, FolderLock lock, BackupDirectory directory) {
        this.root = root;
        this.lock = lock;
        this.directory = directory;
    }

    /** Takes a directory that is new, empty, or holds this owner's backups. Any other is refused untouched. */
    public static BackupWriter open(Path root, Identity owner) throws IOException {
        Path identity = Disk.createFolder(root).resolve(BackupDirectory.IDENTITY);
        if (!Files.exists(identity)
                && !Disk.list(root).stream()
                        .allMatch(file -> HARMLESS.contains(file.getFileName().toString()))) {
            throw new IOException("it holds other files; use a new or empty directory");
        }
        FolderLock lock = FolderLock.take(root);
        try {
            if (!Files.exists(identity)) {
                owner.write(identity);
            }
            BackupDirectory directory = BackupDirectory.open(root);
            if (!directory.identity().equals(owner)) {
                throw new IOException("it holds the backups of a different world; use a directory for each");
            }
            makePrivate(Disk.createFolder(root.resolve(BackupDirectory.MANIFESTS)));
            makePrivate(Disk.createFolder(root.resolve(BackupDirectory.COPIES)));
            // A mounted volume may belong to another user. What matters is private all the same.
            if (Files.getOwner(root).equals(Files.getOwner(identity))) {
                makePrivate(root);
            }
            Disk.syncFolder(root);
            return new BackupWriter(root, lock, directory);
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    private static void makePrivate(Path folder) throws IOException {
        if (Disk.isPosix(folder)) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
    }

    /** Backs up a folder of files that do not change. */
    public Taken add(Path source, Instant takenAt, Progress progress) throws IOException {
        List<Path> files = Disk.list(source);
        long bytes = files.stream().mapToLong(file -> file.toFile().length()).sum();
        progress.begin("Backing up bytes", bytes);
        long number = directory.numbers().isEmpty() ? 1 : directory.newest() + 1;
        Map<String, StoredBackup.File> held = sweep();
        StoredBackup.Builder backup = StoredBackup.newBuilder().setTakenAtMillis(takenAt.toEpochMilli());
        long copiedBytes = 0;
        try {
            for (Path file : files) {
                StoredBackup.File entry = entryFor(file, number);
                StoredBackup.File shared = held.get(entry.getCopy());
                if (shared != null && isIntact(shared)) {
                    backup.addFiles(shared);
                    progress.advance(shared.getSize());
                } else {
                    Files.deleteIfExists(directory.copyOf(entry));
                    backup.addFiles(BackupDirectory.transfer(file, directory.copyOf(entry), entry, progress));
                    copiedBytes += Files.size(file);
                }
            }
            publish(number, backup.build());
        } catch (IOException e) {
            sweep();
            throw e;
        }
        return new Taken(root.toString(), number, bytes, copiedBytes);
    }

    /** Deletes all but the newest backups. */
    public void keep(int count) throws IOException {
        List<Long> numbers = directory.numbers();
        for (long number : numbers.subList(0, Math.max(0, numbers.size() - count))) {
            Files.delete(directory.manifestOf(number));
        }
        Disk.syncFolder(root.resolve(BackupDirectory.MANIFESTS));
        sweep();
    }

    /** A table file never changes, but a restored store reuses names, so its size and time are part of its name. */
    private static StoredBackup.File entryFor(Path file, long number) throws IOException {
        String name = file.getFileName().toString();
        String prefix = name.endsWith(".sst")
                ? Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS) + "-" + Files.size(file)
                : Long.toString(number);
        return StoredBackup.File.newBuilder()
                .setName(name)
                .setCopy(prefix + "-" + name)
                .build();
    }

    /** Otherwise one rotten copy would spoil every backup from then on. */
    private boolean isIntact(StoredBackup.File file) throws IOException {
        Path copy = directory.copyOf(file);
        if (Files.exists(copy)
                && BackupDirectory.transfer(copy, null, file, new Progress()).equals(file)) {
            return true;
        }
        LOG.warn("{} was missing or damaged, and is copied again", copy);
        return false;
    }

    private void publish(long number, StoredBackup backup) throws IOException {
        Disk.syncFolder(root.resolve(BackupDirectory.COPIES));
        Path draft = directory.manifestOf(number).resolveSibling("draft");
        Files.write(
                draft,
                Envelope.seal(BackupDirectory.NO_KEY, backup),
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.SYNC);
        Disk.rename(draft, directory.manifestOf(number));
    }

    /** Deletes the copies that no backup needs, and returns the others by name. */
    private Map<String, StoredBackup.File> sweep() throws IOException {
        Map<String, StoredBackup.File> needed = new HashMap<>();
        boolean certain = true;
        for (long number : directory.numbers()) {
            try {
                directory.manifest(number).getFilesList().forEach(file -> needed.put(file.getCopy(), file));
            } catch (IOException e) {
                LOG.warn("No copy is deleted while backup {} cannot be read: {}", number, Disk.explain(e));
                certain = false;
            }
        }
        for (Path copy : Disk.list(root.resolve(BackupDirectory.COPIES))) {
            if (certain && !needed.containsKey(copy.getFileName().toString())) {
                Files.delete(copy);
            }
        }
        return needed;
    }

    @Override
    public void close() {
        lock.close();
    }
}
