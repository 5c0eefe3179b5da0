package dev.loam.server.ops;

import dev.loam.server.storage.BackupWriter;
import dev.loam.server.storage.Progress;
import dev.loam.server.storage.StorageException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;

/** Takes a backup on request, and tells how far it has come. */
public final class BackupRoutes {
    public static final String PATH = "/api/backup";

    public record Order(String directory) {}

    /** Returns once the backup is whole. */
    public interface Taker {
        BackupWriter.Taken take(Path directory, Progress progress) throws StorageException;
    }

    private final Taker taker;
    private final Progress progress = new Progress();

    /** A backup holds one of the API's threads for as long as it takes. */
    private final Semaphore turn = new Semaphore(1);

    private BackupRoutes(Taker taker) {
        this.taker = taker;
    }

    public static void addTo(Router router, Taker taker) {
        BackupRoutes routes = new BackupRoutes(taker);
        router.post(PATH, request -> routes.take(parse(request.as(Order.class).directory())));
        router.get(PATH, request -> routes.progress.state());
    }

    private BackupWriter.Taken take(Path directory) throws StorageException {
        if (!turn.tryAcquire()) {
            throw ApiException.conflict("another backup is in progress");
        }
        try {
            return taker.take(directory, progress);
        } finally {
            progress.set(Progress.IDLE);
            turn.release();
        }
    }

    private static Path parse(String directory) {
        try {
            Path path = Path.of(directory);
            if (!path.isAbsolute()) {
                throw ApiException.badRequest("the directory must be an absolute path on the server's machine");
            }
            return path;
        } catch (InvalidPathException e) {
            throw ApiException.badRequest("the directory is not a path: " + e.getReason());
        }
    }
}
