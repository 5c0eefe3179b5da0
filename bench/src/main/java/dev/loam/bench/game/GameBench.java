package dev.loam.bench.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.server.api.Setup;
import dev.loam.server.embed.StartException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code bench/run game}. Each case checks that the work was really done. */
public final class GameBench {
    private static final int WARM_UP_TICKS = 100;
    private static final int MEASURED_TICKS = 200;
    private static final String PIPE = "pipe";

    private GameBench() {}

    /** Each case makes a world of its own in the folder. */
    public static void run(Path scratch) throws StartException {
        joins(scratch);
        streaming(scratch);
        updates(scratch.resolve("updates"));
        pending(scratch.resolve("pending"));
        entities(scratch.resolve("entities"));
        cut(scratch.resolve("line"), "a line", i -> new BlockPos(i, 5, 5), 50_000);
        cut(scratch.resolve("ends"), "a line, at a chunk's face", i -> new BlockPos(i, 5, 5), 49_984);
        cut(scratch.resolve("slab"), "a slab", i -> new BlockPos(i % 250, i / 250 % 20, i / 5000), 125);
        GrowthBench.run(scratch);
    }

    /** What the sandbox adds to joins and to streaming. There are no sockets, so its share is the largest it gets. */
    private static void joins(Path scratch) throws StartException {
        int joins = 1500;
        try (SteppedWorld on = new SteppedWorld(scratch.resolve("on"), null, "world.seed=1");
                SteppedWorld off =
                        new SteppedWorld(scratch.resolve("off"), null, "world.seed=1", "modules.disabled=sandbox")) {
            double[] millis = new double[2];
            for (int i = -2 * joins; i < 2 * joins; i++) {
                SteppedWorld world = i % 2 == 0 ? on : off;
                world.join();
                double tick = world.tick();
                millis[i & 1] += i < 0 ? 0 : tick / joins;
            }
            require(on.count("loam.chunks.sent") > 2000L * 2 * joins, "chunks sent", on.count("loam.chunks.sent"));
            report(
                    "a join: %.3f ms and %,d bytes with the sandbox; %.3f ms and %,d without",
                    millis[0], on.neededBytes(), millis[1], off.neededBytes());
        }
    }

    /** Jumps over flat terrain, which is the quickest to make, so that each view is loaded and an old one unloaded. */
    private static void streaming(Path scratch) throws StartException {
        int jumps = 100;
        String[] settings = {"world.generator=flat", "loading.cache_time=0", "modules.disabled=sandbox"};
        try (SteppedWorld on = new SteppedWorld(scratch.resolve("flat-on"), null, settings[0], settings[1]);
                SteppedWorld off = new SteppedWorld(scratch.resolve("flat-off"), null, settings)) {
            on.join();
            off.join();
            double[] millis = new double[2];
            for (int i = -2 * jumps; i < 2 * jumps; i++) {
                SteppedWorld world = i % 2 == 0 ? on : off;
                double ticks = world.ticks(20).getSum();
                world.teleport(new BlockPos(1024L * (i >> 1), 0, 0));
                millis[i & 1] += i < 0 ? 0 : ticks / jumps;
            }
            long unloads = on.count("loam.chunk.unloads");
            require(unloads > 2000L * 2 * jumps, "chunks unloaded", unloads);
            report("a view of new flat terrain: %.2f ms with the sandbox; %.2f ms without", millis[0], millis[1]);
        }
    }

    private static void updates(Path data) throws StartException {
        int blocks = 50_000;
        try (SteppedWorld world = new SteppedWorld(data, GameBench::blinker)) {
            world.hold(6);
            world.join();
            List<BlockPos> places = scattered(blocks, 128);
            world.place("off", places);
            world.act(game -> places.forEach(at -> game.schedule(at, 1)));
            world.ticks(WARM_UP_TICKS);
            long before = world.count("loam.block.changes");
            DoubleSummaryStatistics ticks = world.ticks(MEASURED_TICKS);
            long changes = world.count("loam.block.changes") - before;
            require(changes == (long) blocks * MEASURED_TICKS, "blocks changed on disk", changes);
            report(
                    "updates: %,.0f a CPU-second; %.1f ms a tick of 50,000",
                    changes * 1e3 / ticks.getSum(), ticks.getAverage());
        }
    }

    private static void pending(Path data) throws StartException {
        int minute = 60 * Protocol.TICKS_PER_SECOND;
        try (SteppedWorld world = new SteppedWorld(data, GameBench::blinker)) {
            world.hold(12);
            double idle = world.ticks(minute).getAverage();
            Random random = new Random(1);
            List<BlockPos> places = scattered(1_000_000, 256);
            for (int from = 0; from < places.size(); from += 20_000) {
                List<BlockPos> batch = places.subList(from, from + 20_000);
                world.place("off", batch);
                world.act(game -> batch.forEach(at -> game.schedule(at, random.nextInt(10 * minute, 60 * minute))));
                world.ticks(5);
            }
            world.ticks(minute);
            DoubleSummaryStatistics ticks = world.ticks(minute);
            require(world.count("loam.game.events", "event", "update_run") == 0, "updates ran early", 0);
            report(
                    "1,000,000 pending: %.3f ms a tick, at worst %.1f; %.3f with none",
                    ticks.getAverage(), ticks.getMax(), idle);
        }
    }

    private static void entities(Path data) throws StartException {
        int count = 20_000;
        try (SteppedWorld world = new SteppedWorld(data, setup -> {})) {
            world.hold(8);
            world.join();
            world.act(game ->
                    scattered(count, 128).forEach(at -> game.spawn("sandbox:creature", Position.standingIn(at))));
            world.ticks(WARM_UP_TICKS);
            long before = world.count("loam.game.events", "event", "entity_ticked");
            DoubleSummaryStatistics ticks = world.ticks(MEASURED_TICKS);
            long ticked = world.count("loam.game.events", "event", "entity_ticked") - before;
            require(ticked == (long) count * MEASURED_TICKS, "entities ticked", ticked);
            report("20,000 entities: %.1f ms a tick, at worst %.1f", ticks.getAverage(), ticks.getMax());
        }
    }

    /** Cuts and mends a network at one x, again and again, and asks for the chunks of both halves after each cut. */
    private static void cut(Path data, String shape, IntFunction<BlockPos> place, int x) throws StartException {
        List<BlockPos> blocks = IntStream.range(0, 100_000).mapToObj(place).toList();
        List<BlockPos> gap = blocks.stream().filter(at -> at.x() == x).toList();
        BlockPos west = gap.get(0).plus(-1, 0, 0);
        BlockPos east = gap.get(0).plus(1, 0, 0);
        try (SteppedWorld world =
                new SteppedWorld(data, setup -> setup.block(PIPE).onPlaced((game, at) -> game.connect(PIPE, at)))) {
            world.hold(0);
            world.place(PIPE, blocks);
            // Building it leaves snapshots and far tiles to be made, which is the workers' job and no part of a cut.
            double aftermath = DoubleStream.generate(world::tickOfWorldThread)
                    .limit(60 * Protocol.TICKS_PER_SECOND)
                    .max()
                    .orElseThrow();
            List<Double> worst = new ArrayList<>();
            for (int round = 0; round < 20; round++) {
                world.ticks(220);
                int whole = world.await(world.call(
                        game -> game.network(PIPE, west).orElseThrow().blocks().size()));
                require(whole == blocks.size(), "blocks in the network", whole);
                CompletableFuture<Boolean> parted = world.call(game -> {
                    gap.forEach(at -> game.setBlock(at, 0));
                    return !game.network(PIPE, west)
                            .orElseThrow()
                            .chunks()
                            .equals(game.network(PIPE, east).orElseThrow().chunks());
                });
                worst.add(world.ticks(20).getMax());
                require(parted.join(), "the halves are still one", round);
                world.place(PIPE, gap);
            }
            report(
                    "100,000 blocks cut, in %s: worst tick %.1f ms at the first cut, and %.1f ms in 19 more;"
                            + " %.1f ms on the world's thread in the minute after building it",
                    shape, worst.remove(0), Collections.max(worst), aftermath);
        }
    }

    private static void blinker(Setup setup) {
        int off = setup.blockId("off");
        int on = setup.blockId("on");
        setup.block("off", "on").onUpdate((world, at) -> {
            world.setBlock(at, world.block(at) == on ? off : on);
            world.schedule(at, 1);
        });
    }

    /** Distinct blocks in the lowest chunks of air. */
    private static List<BlockPos> scattered(int count, int radius) {
        Random random = new Random(1);
        return Stream.generate(() -> new BlockPos(
                        random.nextInt(-radius, radius), random.nextInt(32), random.nextInt(-radius, radius)))
                .distinct()
                .limit(count)
                .toList();
    }

    static void require(boolean right, String what, long value) {
        if (!right) {
            throw new IllegalStateException("the case did not do its work: " + what + ": " + value);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
