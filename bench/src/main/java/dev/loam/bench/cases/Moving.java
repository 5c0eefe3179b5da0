package dev.loam.bench.cases;

import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Receipts;
import dev.loam.bench.rig.Receipts.Sightings;
import dev.loam.bench.rig.Receipts.Totals;
import dev.loam.bench.rig.Terrain;
import dev.loam.bench.rig.Usage;
import dev.loam.bench.rig.Waits;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.sim.path.CrowdPath;
import dev.loam.sim.path.FlyPath;
import dev.loam.sim.path.Waypoint;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Cases in which bots move for a fixed time, and the server's CPU is what they cost. */
final class Moving {
    private static final int FLIERS = 25;
    private static final int WALKERS = 1000;
    private static final int WALKER_VIEW_BLOCKS = 128;
    private static final int WALKER_WAVE = 50;

    /** Both servers keep a view for about this long behind a flier, and only then start to unload. */
    private static final int MIN_LEAD_IN_SECONDS = 5;

    /** Ticks and moves, of 20. A window's edges cut off a few. */
    private static final double KEPT_UP_PER_SECOND = 19;

    private static final double KEPT_UP_MISSING_SHARE = 0.001;

    private record Window(Usage usage, Totals terrain, Sightings sightings) {}

    private Moving() {}

    static void fly(Stage stage, Figures figures) throws IOException {
        // Flying alone is too little work to get the generator compiled.
        Joining.warmUpOnNewTerrain(stage, figures);
        List<FlyPath> paths = IntStream.range(0, FLIERS)
                .mapToObj(bot -> new FlyPath(Terrain.SEED, bot, FlyPath.BLOCKS_PER_SECOND))
                .toList();
        Position middle = Places.FLY.at(0);
        Walk.Route route = (bot, seconds) -> along(middle, paths.get(bot).at(seconds));
        try (Group group = new Group(stage, 0, FLIERS)) {
            join(group, route, FLIERS, Joining.WAVE_BOTS, Places.VIEW_BLOCKS);
            Window window = measure(stage, figures, group, route);
            figures.put("voxels", window.terrain.voxels())
                    .put("pieces", window.terrain.pieces())
                    .put("voxels_per_cpu_second", window.terrain.voxels() / window.usage.cpuSeconds());
            BenchFailure.require(window.terrain.voxels() > 0, "the fliers were sent no terrain");
        }
    }

    static void crowd(Stage stage, Figures figures) throws IOException {
        Walk.Route route = crowdRoute(WALKERS, Position.standingIn(new BlockPos(0, 0, 0)));
        try (Group group = new Group(stage, 0, WALKERS)) {
            join(group, route, WALKERS, WALKER_WAVE, WALKER_VIEW_BLOCKS);
            Window window = measure(stage, figures, group, route);
            double watchers = (double)
                    IntStream.range(0, WALKERS).filter(Receipts::isWatcher).count();
            double seen = window.sightings.players() / watchers;
            double moves = window.sightings.moves() / watchers / window.usage.wallSeconds();
            figures.put("players_in_sight_per_bot", seen).put("moves_seen_per_bot_second", moves);
            BenchFailure.require(seen > WALKERS / 5.0, "each bot saw only %.0f others", seen);
            BenchFailure.require(moves > seen, "each bot saw %.0f others, but only %.0f moves a second", seen, moves);
        }
    }

    private static Walk.Route crowdRoute(int bots, Position middle) {
        List<CrowdPath> paths = IntStream.range(0, bots)
                .mapToObj(bot -> new CrowdPath(Terrain.SEED, bot))
                .toList();
        return (bot, seconds) -> along(middle, paths.get(bot).at(seconds));
    }

    private static void join(Group group, Walk.Route route, int bots, int waveBots, int viewBlocks) {
        for (int wave = 0; wave < bots / waveBots; wave++) {
            group.join(Places.wave(bot -> route.at(bot, 0), wave, waveBots), viewBlocks);
            group.receipts.forgetTerrain();
        }
    }

    private static Position along(Position middle, Waypoint point) {
        return middle.plus(point.x(), 0, point.z()).facing(point.yaw(), 0);
    }

    private static Window measure(Stage stage, Figures figures, Group group, Walk.Route route) throws IOException {
        Receipts receipts = group.receipts;
        int leadInSeconds = Math.max(MIN_LEAD_IN_SECONDS, stage.effort.warmUpSeconds());
        Usage usage;
        Sightings sightings;
        try (Walk walk = new Walk(group.bots, route)) {
            // Reading the counters is new code to a server, and is better compiled before the window than in it.
            stage.server.counters();
            Waits.sleep(Duration.ofSeconds(leadInSeconds));
            stage.beginMeasuring();

            long ticks = -stage.server.counters().ticks();
            long ticksFromNanos = System.nanoTime();
            long bytes = -group.bytesReceived();
            long corrections = -receipts.corrections();
            long movesSeen = -receipts.sightings().moves();
            Walk.Progress from = walk.progress();
            receipts.forgetTerrain();
            Usage before = stage.usage();
            Waits.sleep(Duration.ofSeconds(stage.effort.windowSeconds()));
            usage = stage.usage().minus(before);
            receipts.ignoreTerrain();
            Walk.Progress to = walk.progress();
            sightings = new Sightings(
                    receipts.sightings().players(),
                    movesSeen + receipts.sightings().moves());
            corrections += receipts.corrections();
            bytes += group.bytesReceived();
            ticks += stage.server.counters().ticks();

            double tickRate = ticks / Waits.secondsSince(ticksFromNanos);
            double moveRate = (to.moves() - from.moves()) / usage.wallSeconds() / group.bots.size();
            double missing = (to.missing() - from.missing()) / (to.samples() - from.samples());
            figures.put("lead_in_seconds", leadInSeconds)
                    .put(usage)
                    .put("wire_bytes_per_second", bytes / usage.wallSeconds())
                    .put("ticks_per_second", tickRate)
                    .put("moves_sent_per_bot_second", moveRate)
                    .put("missing_chunk_fraction", missing)
                    .put("corrections", corrections)
                    .put(
                            Figures.KEPT_UP,
                            Math.min(tickRate, moveRate) >= KEPT_UP_PER_SECOND
                                    && missing <= KEPT_UP_MISSING_SHARE
                                    && corrections == 0);
        }
        receipts.requireNoFailure();
        return new Window(usage, receipts.count(stage.terrain), sightings);
    }
}
