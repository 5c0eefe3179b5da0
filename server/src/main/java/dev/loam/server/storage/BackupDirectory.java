package dev.loam.server.storage;

import dev.loam.server.storage.format.StoredBackup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a directory of one data folder's backups, which it never changes. {@link BackupWriter} adds to one. */
public final class BackupDirectory {
    static final String IDENTITY = "loam-backup.properties";
    static final String MANIFESTS = "backups";
    static final String COPIES = "files";
    static final byte[] NO_KEY = {};

    private static final int BUFFER_BYTES = 256 << 10;
    private static final String PLAIN_NAME = "\\w[\\w.-]*";

    /** A backup. Its size includes the files that it shares with others. */
    public record Entry(long number, String takenAt, long bytes) {}

    private final Path root;
    private final Identity identity;

    private BackupDirectory(Path root, Identity identity) {
        this.root = root;
        this.identity = identity;
    }

    public static BackupDirectory open(Path root) throws IOException {
        try {
            return new BackupDirectory(root, Identity.read(root.resolve(IDENTITY)));
        } catch (NoSuchFileException e) {
            throw new IOException(root + " holds no Loam backups", e);
        }
    }

    /** That of the data folder whose backups these are. */
    public Identity identity() {
        return identity;
    }

    /** Oldest first. */
    public List<Long> numbers() throws IOException {
        try (Stream<Path> manifests = Files.list(root.resolve(MANIFESTS))) {
            return manifests
                    .map(file -> file.getFileName().toString())
                    .filter(name -> name.matches("[1-9]\\d{0,17}"))
                    .map(Long::valueOf)
                    .sorted()
                    .toList();
        }
    }

    public long newest() throws IOException {
        List<Long> numbers = numbers();
        if (numbers.isEmpty()) {
            throw new IOException(root + " holds no finished backup");
        }
        return numbers.get(numbers.size() - 1);
    }

    public Entry entry(long number) throws IOException {
        StoredBackup backup = manifest(number);
        return new Entry(
                number,
                Instant.ofEpochMilli(backup.getTakenAtMillis()).toString(),
                backup.getFilesList().stream()
                        .mapToLong(StoredBackup.File::getSize)
                        .sum());
    }

    /** Copies a backup's files into a folder, and throws if one is not as it was when it was taken. */
    public void extract(long number, Path target, Progress progress) throws IOException {
        progress.begin("Restoring bytes", entry(number).bytes());
        for (StoredBackup.File file : manifest(number).getFilesList()) {
            if (!transfer(copyOf(file), target.resolve(file.getName()), file, progress)
                    .equals(file)) {
                throw new IOException(copyOf(file) + " is damaged: its size or checksum is wrong");
            }
        }
        Disk.syncFolder(target);
    }

    StoredBackup manifest(long number) throws IOException {
        Path file = manifestOf(number);
        try {
            StoredBackup backup = Envelope.open(NO_KEY, Files.readAllBytes(file), StoredBackup.parser());
            if (!backup.getFilesList().stream()
                    .allMatch(each ->
                            each.getName().matches(PLAIN_NAME) && each.getCopy().matches(PLAIN_NAME))) {
                throw new CorruptionException("it names a file outside the backup");
            }
            return backup;
        } catch (CorruptionException e) {
            throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
    }

    Path manifestOf(long number) {
        return root.resolve(MANIFESTS).resolve(Long.toString(number));
    }

    Path copyOf(StoredBackup.File file) {
        return root.resolve(COPIES).resolve(file.getCopy());
    }

    /**
     * Reads a file, and makes a synced copy if there is a target. Returns the entry with the size and checksum that
     * were read. An interrupt stops it.
     */
    static StoredBackup.File transfer(Path from, @Nullable Path to, StoredBackup.File entry, Progress progress)
            throws IOException {
        CRC32C crc = new CRC32C();
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        try (FileChannel in = FileChannel.open(from);
                FileChannel out = to == null
                        ? null
                        : FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            while (in.read(buffer.clear()) >= 0) {
                crc.update(buffer.flip().duplicate());
                while (out != null && buffer.hasRemaining()) {
                    out.write(buffer);
                }
                progress.advance(buffer.limit());
            }
            if (out != null) {
                out.force(true);
            }
            return entry.toBuilder()
                    .setSize(in.position())
                    .setCrc32C((int) crc.getValue())
                    .build();
        }
    }
}
