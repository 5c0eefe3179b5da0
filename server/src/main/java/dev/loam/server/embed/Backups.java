package dev.loam.server.embed;

import dev.loam.server.config.ServerConfig;
import dev.loam.server.storage.BackupDirectory;
import dev.loam.server.storage.BackupWriter;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Backs up an open data folder while it is written to, one backup at a time, on a thread of its own. Thread-safe. */
public final class Backups implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Backups.class);
    private static final Duration RETRY_DELAY = Duration.ofMinutes(5);
    private static final int STOP_SECONDS = 3;

    private final DataFolder folder;
    private final InstantSource clock;
    private final AtomicLong failures = new AtomicLong();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread daemon = new Thread(task, "loam-backup");
        daemon.setDaemon(true);
        return daemon;
    });

    private volatile Instant lastSuccess = Instant.EPOCH;

    public Backups(DataFolder folder, InstantSource clock) {
        this.folder = folder;
        this.clock = clock;
    }

    /** Takes a backup that holds every write that returned before this call, and deletes none. Blocks until done. */
    public BackupWriter.Taken take(Path directory, Progress progress) throws StorageException {
        Future<BackupWriter.Taken> backup = thread.submit(() -> run(directory, Integer.MAX_VALUE, progress));
        try {
            return backup.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof StorageException failure ? failure : new StorageException(e.toString(), e);
        } catch (InterruptedException e) {
            backup.cancel(true);
            Thread.currentThread().interrupt();
            throw new StorageException("the backup was abandoned, because Loam is stopping", e);
        }
    }

    /** Does nothing without a directory. Time counts from the newest backup there, so restarts do not put one off. */
    public void schedule(ServerConfig.Backup config) {
        Path directory = config.directory();
        if (directory != null) {
            thread.execute(() -> {
                findLastSuccess(directory);
                Duration untilDue = Duration.between(clock.instant(), lastSuccess.plus(config.interval()));
                runAfter(untilDue, directory, config);
            });
        }
    }

    public void bindMetrics(MeterRegistry registry) {
        Gauge.builder("loam.backup.last.success.timestamp.seconds", () -> lastSuccess.getEpochSecond())
                .description("When the latest backup that succeeded was taken; 0 if none is known")
                .register(registry);
        FunctionCounter.builder("loam.backup.failures", failures, AtomicLong::get)
                .description("Backups that failed")
                .register(registry);
    }

    private void findLastSuccess(Path directory) {
        try {
            BackupDirectory earlier = BackupDirectory.open(directory);
            if (earlier.identity().equals(folder.identity())) {
                lastSuccess = Instant.parse(earlier.entry(earlier.newest()).takenAt());
            }
        } catch (IOException e) {
            LOG.debug("No earlier backup: {}", Disk.explain(e));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each failure is logged and counted where it happens.
    private void runAfter(Duration delay, Path directory, ServerConfig.Backup config) {
        Runnable backup = () -> {
            try {
                BackupWriter.Taken taken = run(directory, config.keep(), new Progress());
                LOG.info("Took backup {} in {}, copying {} bytes", taken.number(), directory, taken.copiedBytes());
                runAfter(config.interval(), directory, config);
            } catch (StorageException e) {
                LOG.error("A scheduled backup failed: {}", e.getMessage());
                runAfter(RETRY_DELAY, directory, config);
            }
        };
        thread.schedule(
                backup, Collections.min(List.of(delay, config.interval())).toMillis(), TimeUnit.MILLISECONDS);
    }

    private BackupWriter.Taken run(Path directory, int keep, Progress progress) throws StorageException {
        Path target = directory.toAbsolutePath().normalize();
        try {
            Instant now = clock.instant();
            BackupWriter.Taken taken = write(target, now, keep, progress);
            lastSuccess = now;
            return taken;
        } catch (IOException | StorageException | RuntimeException e) {
            failures.incrementAndGet();
            String message =
                    "cannot back up to " + target + ": " + (thread.isShutdown() ? "Loam is stopping" : Disk.explain(e));
            throw new StorageException(message, e);
        }
    }

    private BackupWriter.Taken write(Path target, Instant now, int keep, Progress progress)
            throws IOException, StorageException {
        if (Stream.of(DataFolder.STORE, DataFolder.SCRATCH)
                .map(folder.path()::resolve)
                .anyMatch(target::startsWith)) {
            throw new IOException("it is inside the store");
        }
        Path checkpoint = folder.path().resolve(DataFolder.SCRATCH).resolve("checkpoint");
        try (BackupWriter writer = BackupWriter.open(target, folder.identity())) {
            Disk.createFolder(folder.path().resolve(DataFolder.SCRATCH));
            folder.checkpoint(checkpoint);
            BackupWriter.Taken taken = writer.add(checkpoint, now, progress);
            writer.keep(keep);
            return taken;
        } finally {
            Disk.deleteTree(folder.path().resolve(DataFolder.SCRATCH));
        }
    }

    /** Abandons a backup in progress, which leaves the earlier ones whole. Call it before closing the folder. */
    @Override
    public void close() {
        thread.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
        try {
            if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("A backup is stuck, and is left behind");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
