package dev.loam.bench.cases;

import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Usage;
import dev.loam.bench.rig.Waits;
import dev.loam.client.WorldClient;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import java.io.IOException;

/**
 * What a 4,096-block horizon costs beside the 256-block view alone. One bot at a time comes to new terrain, with a
 * horizon and without by turns, so that both meet the same kinds of land and the same machine.
 */
final class Horizon {
    private static final int HORIZON_BLOCKS = 4096;

    /** In places of a row. No two horizons overlap, even after a flight. */
    private static final int SPACING = 8;

    /** Far enough for every level to move on several times. */
    private static final int FLIGHT_CHUNKS = 64;

    private static final int FLIGHTS = 4;

    private final Stage stage;
    private final LoamServer server;
    private final String token;
    private int visits;

    private record Cost(Usage usage, long bytes) {
        static final Cost NONE = new Cost(Usage.NONE, 0);

        Cost plus(Cost more) {
            return new Cost(usage.plus(more.usage), bytes + more.bytes);
        }
    }

    /** The sums for one horizon. */
    private static final class Costs {
        Cost join = Cost.NONE;
        Cost flight = Cost.NONE;
    }

    private Horizon(Stage stage) throws IOException {
        this.stage = stage;
        server = stage.loam();
        token = server.tokens(0, 1, "fly", "teleport").getFirst();
    }

    static void compare(Stage stage, Figures figures) throws IOException {
        Horizon bench = new Horizon(stage);
        stage.warmUp(figures, round -> bench.visit(round % 2 * HORIZON_BLOCKS, round % 32 < 2, new Costs()));
        stage.rest();
        stage.beginMeasuring();
        // The same places in every run, however many rounds the warm-up took.
        bench.visits = 1 << 16;
        Costs near = new Costs();
        Costs far = new Costs();
        int pairs = 4 * stage.effort.singleJoins();
        for (int pair = 0; pair < pairs; pair++) {
            bench.visit(0, pair < FLIGHTS, near);
            bench.visit(HORIZON_BLOCKS, pair < FLIGHTS, far);
        }
        report(figures, "join", near.join, far.join, pairs);
        report(figures, "flight", near.flight, far.flight, FLIGHTS);
    }

    private void visit(int horizon, boolean flies, Costs costs) throws IOException {
        Position start = Places.HORIZON.at(SPACING * visits++);
        Usage before = stage.usage();
        try (WorldClient bot =
                Waits.get(server.player(token, start).light().horizon(horizon).connect(), "a login")) {
            Waits.get(bot.wholeView(), "a whole view");
            Usage joined = stage.usage();
            long joinBytes = bot.bytesReceived();
            costs.join = costs.join.plus(new Cost(joined.minus(before), joinBytes));
            // A chunk a tick, so that the server's idling counts for little.
            for (long step = 1; flies && step <= FLIGHT_CHUNKS; step++) {
                bot.teleport(Position.standingIn(start.block().plus(step * ChunkPos.SIZE, 0, 0)));
                Waits.get(bot.wholeView(), "a whole view");
            }
            if (flies) {
                costs.flight =
                        costs.flight.plus(new Cost(stage.usage().minus(joined), bot.bytesReceived() - joinBytes));
            }
            BenchFailure.require(
                    bot.viewDistance().getRingsCount() == (horizon == 0 ? 0 : Protocol.MAX_LEVEL),
                    "the server did not give the horizon that was asked for");
        }
    }

    private static void report(Figures figures, String work, Cost near, Cost far, int pairs) {
        figures.put(work + "_view_bytes", near.bytes / pairs)
                .put(work + "_horizon_bytes", far.bytes / pairs)
                .put(work + "_bytes_ratio", (double) far.bytes / near.bytes)
                .put(work + "_view_cpu_ms", 1e3 * near.usage.cpuSeconds() / pairs)
                .put(work + "_horizon_cpu_ms", 1e3 * far.usage.cpuSeconds() / pairs)
                .put(work + "_cpu_ratio", far.usage.cpuSeconds() / near.usage.cpuSeconds())
                .put(work + "_cpu_ratio_less_compiling", lessCompiling(far) / lessCompiling(near));
    }

    private static double lessCompiling(Cost cost) {
        return cost.usage.cpuSeconds() - cost.usage.compilerSeconds();
    }
}
