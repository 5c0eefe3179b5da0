package dev.loam.bench.interfaces;

import dev.loam.bench.interfaces.Timings.Size;
import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.loam.Site;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Waits;
import dev.loam.client.BlockEdit;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.EditResult;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Joins and edits over each transport, from a server's first moment. Owned by the main thread. */
final class Players implements AutoCloseable {
    private static final List<String> TRANSPORTS = List.of("TCP", "TLS", "WebSocket");
    private static final int HORIZON_BLOCKS = 4096;
    private static final int MAX_JOINERS = 10;

    /** Blocks along the edge of a cube that lies within the reach of a player in its middle. */
    private static final int EDIT_SIDE = 40;

    private final LoamServer server;
    private final List<String> tokens;

    /** The next view of new terrain. Each transport has its own row of them. */
    private BlockPos next;

    private Players(LoamServer server, String transport) throws IOException {
        this.server = server;
        server.useWebSocket(transport.equals("WebSocket"));
        tokens = server.tokens(0, MAX_JOINERS, "edit", "teleport");
        next = new BlockPos(-700_000_000_000L, 48, 31_415_926L * (1 + TRANSPORTS.indexOf(transport)));
    }

    /** Or a server's first join would be charged for the first of this process. */
    static void warmUpClient(Site site) throws IOException {
        try (Players players = new Players(site.serve("tls.mode=on"), "WebSocket")) {
            players.join(MAX_JOINERS, 0, _ -> players.newTerrain());
        }
    }

    static void time(Stopwatch stopped) throws IOException {
        for (String transport : TRANSPORTS) {
            boolean tls = transport.equals("TLS");
            LoamServer server = stopped.serve(
                    "loam serve, for " + transport,
                    stopped.size(300, "stored chunks"),
                    "tls.mode=" + (tls ? "on" : "off"),
                    "rules.changes_per_second=1000000");
            try (Players players = new Players(server, transport)) {
                Stopwatch watch = stopped.on(server);
                players.timeJoins(watch, transport);
                players.timeEdits(watch, transport);
                if (tls) {
                    watch.command("status", "", stopped.size(300, "stored chunks, over TLS"), "(?i)players");
                }
            }
        }
    }

    @Override
    public void close() {
        server.close();
    }

    private void timeJoins(Stopwatch watch, String transport) {
        Size joiners = watch.size(1, "at once, on new terrain");
        watch.once(transport + " join, the first", joiners, _ -> join(watch.scale(), 0, _ -> newTerrain()));
        watch.once(
                transport + " join with a horizon",
                joiners,
                _ -> join(watch.scale(), HORIZON_BLOCKS, _ -> newTerrain()));
        for (Building building : Building.values()) {
            int half = Building.SIDE_CHUNKS / 2;
            BlockPos middle = building.corner().plus(half, half - 1, half).origin();
            watch.repeat(transport + " join", building.size(watch), _ -> join(1, 0, _ -> middle));
            BlockPos afar = middle.plus(-20L * ChunkPos.SIZE, 0, 0);
            watch.once(
                    transport + " join with a horizon", building.size(watch), _ -> join(1, HORIZON_BLOCKS, _ -> afar));
        }
        watch.once(transport + " join, a later one", joiners, _ -> join(watch.scale(), 0, _ -> newTerrain()));
    }

    /** Each time, every block of the edit changes to another kind. */
    private void timeEdits(Stopwatch watch, String transport) {
        for (Building building : Building.values()) {
            BlockPos at = newTerrain().plus(0, 272, 0);
            try (WorldClient client = Waits.get(
                    server.player(tokens.getFirst(), Position.standingIn(at))
                            .viewDistance(64)
                            .connect(),
                    "a login")) {
                Waits.get(client.wholeView(), "a whole view");
                int[] ids = building.blocks().stream()
                        .skip(1)
                        .mapToInt(client.world()::blockId)
                        .toArray();
                Size size = watch.size(400, "blocks of " + building);
                BlockPos corner = at.plus(-EDIT_SIDE / 2, -EDIT_SIDE / 2, -EDIT_SIDE / 2);
                List<BlockPos> blocks = IntStream.range(0, EDIT_SIDE * EDIT_SIDE * EDIT_SIDE)
                        .mapToObj(i -> corner.plus(i / EDIT_SIDE / EDIT_SIDE, i % EDIT_SIDE, i / EDIT_SIDE % EDIT_SIDE))
                        .filter(block -> building.blockAt(block) != 0)
                        .limit(size.count())
                        .toList();
                watch.repeat(transport + " edit", size, number -> {
                    List<BlockEdit> changes = blocks.stream()
                            .map(block -> BlockEdit.set(block, ids[(building.blockAt(block) + number) % ids.length]))
                            .toList();
                    EditResult result = Waits.get(client.edit(changes), "an edit");
                    BenchFailure.require(result.getStatus() == EditResult.Status.COMMITTED, "it got %s", result);
                });
            }
        }
    }

    /** Logs players in all at once, waits for their whole views, and has them leave. */
    private void join(int count, int horizon, IntFunction<BlockPos> place) {
        IntStream.range(0, count)
                .mapToObj(n -> server.player(tokens.get(n), Position.standingIn(place.apply(n)))
                        .light()
                        .horizon(horizon)
                        .connect()
                        .thenCompose(client -> client.wholeView().thenRun(client::close)))
                .toList()
                .forEach(view -> Waits.get(view, "a whole view"));
    }

    private BlockPos newTerrain() {
        next = next.plus(4L * HORIZON_BLOCKS, 0, 0);
        return next;
    }
}
