package dev.loam.server.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Turns SIGTERM and SIGINT into a request that the main thread answers in its own time. The process then exits with the
 * command's status, not the signal's. Static, as signals are the whole process's.
 */
final class StopSignal {
    private static final AtomicBoolean LISTENING = new AtomicBoolean();
    private static final CompletableFuture<Void> RECEIVED = new CompletableFuture<>();
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private StopSignal() {}

    static void listen() {
        if (!LISTENING.getAndSet(true)) {
            Runtime.getRuntime().addShutdownHook(new Thread(StopSignal::awaitCommand, "loam-stop"));
        }
    }

    static CompletableFuture<Void> received() {
        return RECEIVED;
    }

    static void finished(int status) {
        STATUS.complete(status);
    }

    private static void awaitCommand() {
        if (!STATUS.isDone()) {
            RECEIVED.complete(null);
            Runtime.getRuntime().halt(STATUS.join());
        }
    }
}
