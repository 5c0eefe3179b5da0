package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.server.embed.Backups;
import dev.loam.server.embed.Clustered;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.embed.StartException;
import dev.loam.server.ops.BackupRoutes;
import dev.loam.server.storage.BackupWriter.Taken;
import dev.loam.server.storage.FolderLock;
import dev.loam.server.storage.Progress;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.tools.StoppedWorld;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Back up a running or stopped server, copying only what DIR does not have yet.")
final class BackupCommand extends ApiCommand {
    private static final int POLL_MILLIS = 300;

    @Parameters(
            paramLabel = "DIR",
            description = "A directory on the server's machine: new, empty, or with this world's backups.")
    Path directory = Path.of("");

    @Mixin
    ConfigOptions config = new ConfigOptions();

    /** Loam's backups are of RocksDB's files. */
    static void requireFolder(Path dataDir, ConfigOptions config) throws IOException {
        if (DataFolder.belongsToCluster(dataDir)
                || config.source().load().config().database() != null) {
            throw new IOException(Clustered.HOW_TO_BACK_UP);
        }
    }

    @Override
    void run() throws Exception {
        output.print(
                ProgressDisplay.during(this::take),
                taken -> "Took backup %d in %s: %,d bytes, of which %,d were new"
                        .formatted(taken.number(), taken.directory(), taken.bytes(), taken.copiedBytes()));
    }

    /** The folder's lock says whether a server runs there. Its server.json may be left from a crash. */
    private Taken take(Progress progress) throws Exception {
        if (server.isRemote()) {
            return ask(directory, progress);
        }
        requireFolder(server.dataDir(), config);
        try (DataFolder folder = StoppedWorld.openExisting(server.dataDir());
                Backups backups = new Backups(folder, InstantSource.system())) {
            return backups.take(directory, progress);
        } catch (StartException e) {
            if (e.getCause() instanceof FolderLock.InUseException) {
                return ask(directory.toAbsolutePath(), progress);
            }
            throw e;
        }
    }

    private Taken ask(Path target, Progress progress) throws Exception {
        AdminClient client = server.connect();
        FutureTask<Taken> backup = new FutureTask<>(() -> client.withTimeout(Duration.ZERO)
                .post(BackupRoutes.PATH, new BackupRoutes.Order(target.toString()), Taken.class));
        new Thread(backup, "loam-backup").start();
        while (true) {
            try {
                return backup.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                progress.set(client.get(BackupRoutes.PATH, Progress.State.class));
            } catch (ExecutionException e) {
                throw e.getCause() instanceof AdminException refusal ? refusal : e;
            }
        }
    }
}
