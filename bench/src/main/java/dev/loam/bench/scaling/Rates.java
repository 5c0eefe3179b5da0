package dev.loam.bench.scaling;

import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.loam.Metrics;
import dev.loam.bench.loam.Site;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Postgres;
import dev.loam.bench.rig.Waits;
import dev.loam.client.BlockEdit;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The most that a server does on each store. Both run at once and take turns, so a busy machine slows both alike. */
final class Rates {
    private static final Duration WINDOW = Duration.ofSeconds(4);
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 5;
    private static final int BUILDERS = 32;
    private static final int EDITS_IN_FLIGHT = 512;
    private static final int CHANGES_PER_EDIT = 8;
    private static final int PLOT = 40;
    private static final int TELEPORTERS = 8;
    private static final int VIEW_SPACING = 640;

    private static final String[] UNLIMITED = {
        "loading.cache_size=0",
        "spawn.keep_loaded=false",
        "loading.loads_per_tick=65536",
        "loading.unloads_per_tick=65536",
        "network.messages_per_second=1000000",
        "rules.changes_per_second=1000000",
        "modules.disabled=sandbox"
    };

    /** One bot's endless work. Each step completes when it can take another. */
    private interface Worker {
        CompletableFuture<?> step();
    }

    private record Side(
            LoamServer server,
            @Nullable Postgres database,
            List<Worker> workers,
            List<Double> perSecond,
            List<Double> perCpuSecond) {
        Side(LoamServer server, @Nullable Postgres database, List<Worker> workers) {
            this(server, database, workers, new ArrayList<>(), new ArrayList<>());
        }

        double cpuSeconds() throws IOException {
            return server.jvm().usage().cpuSeconds() + (database == null ? 0 : database.cpuSeconds());
        }
    }

    private Rates() {}

    static void run(Site site) throws IOException {
        Postgres database = Postgres.create("rates");
        Site folder = site.in("rocksdb");
        folder.run("loam pregen --radius 1700 --x 0 --z 0");
        long startNanos = System.nanoTime();
        folder.with(database.environment()).run("loam copy --to postgres");
        ScalingBench.report("copying and verifying the terrain: %.1f s", Waits.secondsSince(startNanos));
        try (LoamServer rocks = folder.serve(UNLIMITED);
                LoamServer postgres =
                        site.in("postgres").with(database.environment()).serve(UNLIMITED)) {
            compare(
                    "stored chunks streamed",
                    metrics -> metrics.sum("loam_chunk_loads_total", "disk"),
                    new Side(rocks, null, teleporters(rocks)),
                    new Side(postgres, database, teleporters(postgres)));
            for (LoamServer server : List.of(rocks, postgres)) {
                Metrics all = server.metrics();
                // Uniform chunks are not stored: they are looked for, and then generated.
                ScalingBench.report(
                        "  %.0f%% of the chunks sent were stored",
                        100 * all.sum("loam_chunk_loads_total", "disk") / all.sum("loam_chunk_loads_total"));
                BenchFailure.require(
                        all.sum("loam_chunks_sent_total") >= 0.99 * all.sum("loam_chunk_loads_total"),
                        "chunks were not sent");
            }
            compare(
                    "durable block changes",
                    metrics -> metrics.sum("loam_block_changes_total"),
                    new Side(rocks, null, builders(rocks)),
                    new Side(postgres, database, builders(postgres)));
        }
    }

    private static void compare(String what, ToDoubleFunction<Metrics> counter, Side rocks, Side postgres)
            throws IOException {
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (Side side : List.of(rocks, postgres)) {
                double countBefore = counter.applyAsDouble(side.server.metrics());
                double cpuBefore = side.cpuSeconds();
                long startNanos = System.nanoTime();
                long endNanos = startNanos + WINDOW.toNanos();
                side.workers.stream()
                        .map(worker -> work(worker, endNanos))
                        .toList()
                        .forEach(done -> Waits.get(done, what));
                double seconds = Waits.secondsSince(startNanos);
                double count = counter.applyAsDouble(side.server.metrics()) - countBefore;
                if (round >= 0) {
                    side.perSecond.add(count / seconds);
                    side.perCpuSecond.add(count / (side.cpuSeconds() - cpuBefore));
                }
            }
        }
        report(what + " a second", rocks.perSecond, postgres.perSecond);
        report(what + " a CPU-second", rocks.perCpuSecond, postgres.perCpuSecond);
    }

    private static CompletableFuture<?> work(Worker worker, long endNanos) {
        CompletableFuture<?> done = new CompletableFuture<>();
        repeat(worker, endNanos, done);
        return done;
    }

    private static void repeat(Worker worker, long endNanos, CompletableFuture<?> done) {
        var unused = worker.step().whenComplete((_, failure) -> {
            if (failure != null) {
                done.completeExceptionally(failure);
            } else if (System.nanoTime() - endNanos < 0) {
                repeat(worker, endNanos, done);
            } else {
                done.complete(null);
            }
        });
    }

    /** Each jumps between two views of its own, as soon as the last is whole. */
    private static List<Worker> teleporters(LoamServer server) throws IOException {
        IntFunction<BlockPos> view =
                n -> new BlockPos((n % 4 * 2 - 3) * VIEW_SPACING / 2, 16, (n / 4 * 2 - 3) * VIEW_SPACING / 2);
        List<Worker> workers = new ArrayList<>();
        for (WorldClient client : server.gather(TELEPORTERS, 0, view)) {
            int first = workers.size();
            AtomicInteger jumps = new AtomicInteger();
            workers.add(() -> {
                client.teleport(Position.standingIn(view.apply(first + jumps.incrementAndGet() % 2 * TELEPORTERS)));
                return client.wholeView();
            });
        }
        return workers;
    }

    /** Each fills a cube in the sky again and again, in a scattered order, with another block each time. */
    private static List<Worker> builders(LoamServer server) throws IOException {
        List<Worker> workers = new ArrayList<>();
        for (WorldClient client :
                server.gather(BUILDERS, 96, n -> new BlockPos(n % 6 * 256 - 624, 400, n / 6 * 256 - 624))) {
            BlockPos corner = client.position().block().plus(-PLOT / 2, -PLOT / 2, -PLOT / 2);
            int[] blocks = {client.world().blockId("stone"), client.world().blockId("dirt")};
            AtomicLong changes = new AtomicLong();
            Worker edit = () -> {
                List<BlockEdit> batch = new ArrayList<>();
                for (int i = 0; i < CHANGES_PER_EDIT; i++) {
                    long change = changes.getAndIncrement();
                    long cell = change * 7919 % (PLOT * PLOT * PLOT);
                    batch.add(BlockEdit.set(
                            corner.plus(cell % PLOT, cell / PLOT % PLOT, cell / PLOT / PLOT),
                            blocks[(int) (change / (PLOT * PLOT * PLOT) % 2)]));
                }
                return client.edit(batch);
            };
            workers.addAll(Collections.nCopies(EDITS_IN_FLIGHT, edit));
        }
        return workers;
    }

    private static void report(String what, List<Double> rocks, List<Double> postgres) {
        List<Double> ratios = IntStream.range(0, ROUNDS)
                .mapToObj(round -> postgres.get(round) / rocks.get(round))
                .toList();
        ScalingBench.report(
                "%s: RocksDB %,.0f, PostgreSQL %,.0f; ratio %.2f (rounds: %.2f to %.2f)",
                what,
                median(rocks),
                median(postgres),
                median(ratios),
                Collections.min(ratios),
                Collections.max(ratios));
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
