package dev.loam.server.auth;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Makes a missing file exactly once, even when a server and a command start together. */
final class FirstUse {
    interface Maker {
        void make() throws IOException;
    }

    private FirstUse() {}

    /** Synchronized because a file lock only keeps out other processes. */
    static synchronized void ensure(Path file, Maker maker) throws IOException {
        if (Files.exists(file)) {
            return;
        }
        try (FileChannel lock = FileChannel.open(
                file.resolveSibling(".secrets.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(file)) {
                maker.make();
            }
        }
    }
}
