package dev.loam.server.net;

import dev.loam.protocol.Transport;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.stream.StreamLoop;
import dev.loam.server.stream.StreamMetrics;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** The threads that serve players. They exist before the world, which needs to know its audiences. */
public final class GameLoops implements AutoCloseable {
    private final EventLoopGroup group;
    private final Map<EventExecutor, GameLoop> loops = new LinkedHashMap<>();

    /** The two limits are for all loops together. The bytes apply to each direction. */
    public record Limits(int pendingLogins, long bufferBytes, Duration idleTimeout) {}

    public GameLoops(int threads, Limits limits, StreamMetrics metrics) {
        group = Transport.newLoops("loam-net", threads);
        long bufferBytes = limits.bufferBytes / threads;
        for (EventExecutor thread : group) {
            // Netty takes up a scheduled task only once it has been round its sockets.
            Executor afterReading = task -> {
                var unused = thread.schedule(task, 0, TimeUnit.NANOSECONDS);
            };
            StreamLoop streams = new StreamLoop(thread, afterReading, System::nanoTime, metrics, bufferBytes);
            loops.put(
                    thread,
                    new GameLoop(
                            streams, new ReadPause(thread), Math.max(1, limits.pendingLogins / threads), bufferBytes));
            var unused = thread.scheduleWithFixedDelay(
                    () -> streams.checkAlive(limits.idleTimeout.toNanos()), 1, 1, TimeUnit.SECONDS);
        }
    }

    public List<StreamLoop> audiences() {
        return loops.values().stream().map(GameLoop::streams).toList();
    }

    /** Tells every client that the server is stopping, after the news already delivered, and ends the threads. */
    @Override
    public void close() {
        for (GameLoop loop : loops.values()) {
            loop.streams()
                    .deliver(List.of(
                            () -> loop.disconnectAll(Disconnect.Reason.SERVER_STOPPING, "the server is stopping")));
        }
        long deadline = System.nanoTime() + ChannelLink.LINGER.toNanos();
        loops.values().forEach(loop -> loop.awaitEmpty(deadline));
        group.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(1, TimeUnit.SECONDS);
    }

    EventLoopGroup group() {
        return group;
    }

    GameLoop of(EventExecutor thread) {
        return Objects.requireNonNull(loops.get(thread));
    }
}
