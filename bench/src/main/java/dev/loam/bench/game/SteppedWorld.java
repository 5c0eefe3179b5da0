package dev.loam.bench.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.EditResult;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.GameModule;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Setup;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.DataFolder;
import dev.loam.server.embed.Modules;
import dev.loam.server.embed.OpenWorld;
import dev.loam.server.embed.StartException;
import dev.loam.server.stream.Link;
import dev.loam.server.stream.PlayerStream;
import dev.loam.server.stream.StreamLoop;
import dev.loam.server.stream.StreamMetrics;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.BlockEdit;
import dev.loam.server.world.EditOutcome;
import dev.loam.server.world.Surroundings;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.World;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A world on RocksDB, with the sandbox and at most one more module. The calling thread does the work of the world, the
 * workers, the writer and the game loop, so its CPU time counts them all. It leaves out the collector's threads, and
 * RocksDB's own.
 */
final class SteppedWorld implements AutoCloseable {
    private static final long MEMORY_BYTES = 1L << 30;

    private final DataFolder folder;
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final Queue<Runnable> jobs = new ArrayDeque<>();
    private final StreamLoop loop;
    private final World world;
    private @Nullable PlayerStream player;
    private boolean woken;
    private long nowNanos;
    private double stepMillis;

    SteppedWorld(Path data, Consumer<Setup> module) throws StartException {
        this(data, module, "world.generator=flat");
    }

    SteppedWorld(Path data, @Nullable Consumer<Setup> module, String... more) throws StartException {
        List<String> settings =
                new ArrayList<>(List.of("spawn.keep_loaded=false", "simulation.max_network_chunks=4096"));
        settings.addAll(List.of(more));
        WorldConfig config =
                new ConfigSource(null, Map.of(), settings).load().config().world();
        folder = DataFolder.open(data, MEMORY_BYTES / 4);
        List<GameModule> modules = new ArrayList<>(Modules.find(data, config));
        if (module != null) {
            modules.add(new GameModule() {
                @Override
                public String name() {
                    return "bench";
                }

                @Override
                public void setUp(Setup setup) {
                    module.accept(setup);
                }
            });
        }
        InstantSource clock = () -> Instant.EPOCH.plusNanos(nowNanos);
        loop = new StreamLoop(
                jobs::add, jobs::add, () -> nowNanos, new StreamMetrics(List.of(config.name()), meters), MEMORY_BYTES);
        world = new World(
                config,
                OpenWorld.open(folder.store(), config, modules, clock).ground(),
                new Surroundings(
                        () -> woken = true,
                        clock,
                        jobs::add,
                        1,
                        jobs::add,
                        List.of(loop),
                        Set.of(config.name()),
                        meters,
                        () -> MEMORY_BYTES,
                        1),
                nowNanos);
    }

    /** Runs one tick and all that follows from it, and returns the CPU time that took, in milliseconds. */
    double tick() {
        double start = cpuMillis();
        stepMillis = 0;
        nowNanos += World.TICK_NANOS;
        do {
            woken = false;
            stepMillis -= cpuMillis();
            world.step(nowNanos);
            stepMillis += cpuMillis();
            for (Runnable job = jobs.poll(); job != null; job = jobs.poll()) {
                job.run();
            }
        } while (woken);
        return cpuMillis() - start;
    }

    /** As {@link #tick}, but returns only the part that a server's world thread does, and that delays its next tick. */
    double tickOfWorldThread() {
        tick();
        return stepMillis;
    }

    DoubleSummaryStatistics ticks(int count) {
        return DoubleStream.generate(this::tick).limit(count).summaryStatistics();
    }

    /** The callback runs in the next tick. */
    <T> CompletableFuture<T> call(Function<GameWorld, T> callback) {
        return world.admin().call(callback);
    }

    void act(Consumer<GameWorld> callback) {
        await(call(game -> {
            callback.accept(game);
            return true;
        }));
    }

    void place(String block, List<BlockPos> places) {
        BlockEdit edit = new BlockEdit();
        int id = world.admin().info().getBlocksList().indexOf(block);
        places.forEach(at -> edit.set(at, id));
        EditOutcome outcome = await(world.admin().edit(edit));
        if (outcome.status() != EditResult.Status.COMMITTED) {
            throw new IllegalStateException(outcome.toString());
        }
    }

    /** Has the columns round the origin tick. */
    void hold(int radiusColumns) {
        await(world.admin().addTicket(new Ticket(new ColumnPos(0, 0), "bench", "", radiusColumns, false, null)));
        ticks(20);
    }

    /** Joins a player at spawn, in place of the last, on a link that takes all that it is given. */
    void join() {
        if (player != null) {
            player.close();
        }
        Drain drain = new Drain();
        player = loop.open(drain);
        drain.stream = player;
        world.join(player, new Arrival("watcher", Set.of(Scope.TELEPORT), 0, null));
    }

    void teleport(BlockPos to) {
        world.teleport(Objects.requireNonNull(player), Position.standingIn(to), 0);
    }

    long neededBytes() {
        return world.status().neededBytes();
    }

    long count(String name, String... tags) {
        return (long) meters.get(name).tags(tags).counter().count();
    }

    <T> T await(CompletableFuture<T> answer) {
        while (!answer.isDone()) {
            tick();
        }
        return answer.join();
    }

    @Override
    public void close() {
        folder.close();
    }

    private static double cpuMillis() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6;
    }

    private final class Drain implements Link {
        private static final int MAX_MARK_BYTES = 16;

        private @Nullable PlayerStream stream;

        @Override
        public void write(byte[] frames, int offset, int length) {
            try {
                ServerMessage message = length > MAX_MARK_BYTES
                        ? ServerMessage.getDefaultInstance()
                        : ServerMessage.parseDelimitedFrom(new ByteArrayInputStream(frames, offset, length));
                if (message.hasMark()) {
                    jobs.add(() -> {
                        Objects.requireNonNull(stream).credit(message.getMark().getId());
                        loop.settle();
                    });
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void flush() {}

        @Override
        public boolean isWritable() {
            return true;
        }

        @Override
        public void disconnect(Disconnect.Reason reason, String detail) {
            if (reason != Disconnect.Reason.REPLACED) {
                throw new IllegalStateException("the watcher was dropped: " + detail);
            }
        }
    }
}
