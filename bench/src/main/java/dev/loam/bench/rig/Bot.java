package dev.loam.bench.rig;

import dev.loam.protocol.Position;
import java.util.concurrent.CompletableFuture;

/** A player on a real socket. Methods that say so must be called on the bots' event loop. */
public interface Bot {
    /** The distance within which {@link #missingShare} looks. */
    int NEAR_BLOCKS = 128;

    /** Completes with {@link System#nanoTime} once the bot has found for itself that its first view is whole. */
    CompletableFuture<Long> wholeView();

    /** On the event loop, after the first whole view. */
    void move(Position to);

    /** The share of the terrain near the bot that it lacks. On the event loop, after the first whole view. */
    double missingShare();

    long bytesReceived();

    void leave();
}
