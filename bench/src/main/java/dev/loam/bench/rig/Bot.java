package dev.loam.bench.rig;

import dev.loam.protocol.Position;
import dev.loam.protocol.Transport;
import io.netty.channel.EventLoopGroup;
import java.util.concurrent.CompletableFuture;

/** A player on a real socket. Methods that say so must be called on the bots' event loop. */
public interface Bot {
    /** The one thread on which all bots run. */
    EventLoopGroup LOOP = Transport.newLoops("bots", 1);

    /** Completes with {@link System#nanoTime} once the bot has found for itself that its first view is whole. */
    CompletableFuture<Long> wholeView();

    /** On the event loop, after the first whole view. */
    void move(Position to);

    /** The share that it lacks of the terrain within half its view distance. As {@link #move}. */
    double missingShare();

    long bytesReceived();

    void leave();
}
