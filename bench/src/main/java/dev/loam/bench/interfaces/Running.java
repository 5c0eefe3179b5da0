package dev.loam.bench.interfaces;

import dev.loam.bench.interfaces.Timings.Size;
import dev.loam.bench.loam.LoamServer;
import dev.loam.bench.rig.Waits;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Every route and every command of a server that has players, tickets and bans; and then its crash and its stop. */
final class Running {
    private static final String PLANET = "worlds.moon.world.shape=planet";

    /** Below the 64 requests that the API has in flight. */
    private static final int CALLERS = 48;

    private final Stopwatch watch;
    private final LoamServer server;
    private final Routes routes;
    private final Size players;
    private final Size tickets;
    private final Size bans;

    private Running(Stopwatch stopped, LoamServer server) throws IOException {
        this.server = server;
        watch = stopped.on(server);
        routes = new Routes(watch, server);
        players = watch.size(100, "players");
        tickets = watch.size(200, "tickets");
        bans = watch.size(100, "bans");
    }

    static void time(Stopwatch watch) throws IOException {
        Size tickets;
        try (LoamServer server = watch.site().serve(PLANET)) {
            Running running = new Running(watch, server);
            tickets = running.tickets;
            List<WorldClient> crowd = running.populate();
            running.pages();
            running.serverCalls();
            running.playerCalls();
            running.ticketCalls();
            running.mapCalls();
            running.storageCalls();
            running.blockCalls();
            server.jvm().process().destroyForcibly().onExit().join();
            crowd.forEach(WorldClient::close);
        }
        try (LoamServer server = watch.serve("loam serve, after a crash", tickets, PLANET)) {
            watch.once("SIGTERM (its CPU is from the start)", tickets, _ -> {
                server.jvm().process().destroy();
                server.jvm().awaitSuccess();
            });
        }
    }

    private List<WorldClient> populate() throws IOException {
        List<WorldClient> crowd =
                server.gather((int) players.count(), 64, n -> new BlockPos(n % 32 * 8L, 48, n / 32 * 8L));
        postAll("/api/bans", bans, n -> Map.of("name", "banned" + n));
        postAll("/api/tickets", tickets, n -> Map.of("x", n % 50, "z", 100 + n / 50, "owner", "owner" + n % 10));
        watch.once("half a second with no call", players, _ -> Waits.sleep(Duration.ofMillis(500)));
        return crowd;
    }

    private void postAll(String path, Size size, IntFunction<Object> body) throws IOException {
        AdminClient admin = server.admin();
        watch.once("POST " + path + ", all, " + CALLERS + " at a time", size, _ -> {
            try (ExecutorService callers = Executors.newFixedThreadPool(CALLERS)) {
                IntStream.range(0, (int) size.count())
                        .mapToObj(n -> callers.submit(() -> admin.post(path, body.apply(n), Object.class)))
                        .toList()
                        .forEach(answer -> Waits.get(answer, path));
            }
        });
    }

    private void pages() throws IOException {
        routes.time("GET /metrics", "", players, "loam_players.* " + players.count());
        routes.time("GET /healthz", "", players, "");
        routes.time("GET /readyz", "", players, "");
        routes.time("GET /", "", players, "<title>");
        routes.time("GET /map/leaflet.js", "", players, "Leaflet");
        routes.time("GET /play", "", players, "<title>");
        routes.time("GET /play/main.js", "", players, "import");
        for (String page : List.of("map", "play")) {
            List<String> links =
                    routes.time("POST /api/" + page + "/link", page.equals("play") ? "name=ann" : "", players, "code");
            routes.time("POST /" + page + "/login", links::get, players, "token");
            watch.command(page, "", players, "#code=");
        }
    }

    private void serverCalls() {
        routes.time("GET /api/server", "", players, "pid");
        routes.time("GET /api/status", "", players, "\"players\": ?" + players.count());
        watch.command("status", "", players, "\\b" + players.count() + "\\b");
        routes.time("GET /api/worlds", "", players, "moon");
        watch.command("worlds", "", players, "moon");
        routes.time("GET /api/config", "", players, "planet");
        watch.command("config", "", players, "planet");
        routes.time("POST /api/reload", "", players, "changed");
        watch.command("reload", "", players, "Nothing");
        List<String> names =
                LongStream.range(0, players.count()).mapToObj(n -> "guest" + n).toList();
        routes.time("POST /api/tokens", Json.write(Map.of("names", names)), watch.size(100, "names"), "eyJ");
        watch.command("token", "ann", players, "eyJ");
    }

    private void playerCalls() {
        String last = "bench" + (players.count() - 1);
        routes.time("GET /api/players", "", players, last);
        watch.command("players", "", players, last);
        routes.time("GET /api/why", "x=100&y=48&z=16", players, "bench76");
        watch.command("why", "100 48 16", players, "bench");
        routes.time("GET /api/map/why", "x=3&z=0", players, "bench");
        routes.time("POST /api/send", "name=bench1#&to=moon", players, "moon");
        watch.command("send", "bench19 moon", players, "bench19");
        routes.time("POST /api/kick", "name=bench2#", players, "true");
        watch.command("kick", "bench29", players, "bench29");
        routes.time("POST /api/bans", "name=bench3#", bans, "true");
        watch.command("ban", "bench39", bans, "bench39");
        routes.time("DELETE /api/bans", "name=bench3#", bans, "bench3");
        watch.command("unban", "bench39", bans, "bench39");
        routes.time("GET /api/bans", "", bans, "banned" + (bans.count() - 1));
        watch.command("bans", "", bans, "banned" + (bans.count() - 1));
        watch.once("loam-sim join --bots 1", players, _ -> watch.site().run("loam-sim join --bots 1"));
    }

    private void ticketCalls() {
        routes.time("GET /api/tickets", "", tickets, "owner9");
        routes.time("GET /api/tickets/count", "owner=owner9", tickets, "\\b" + tickets.count() / 10 + "\\b");
        watch.command("ticket list", "", tickets, "owner9");
        routes.time("POST /api/tickets", "x=-9#&z=0&owner=ann", tickets, "ann");
        routes.time("DELETE /api/tickets", "x=-9#&z=0&owner=ann", tickets, "ann");
        watch.command("ticket add", "0 -90 --owner ann", tickets, "ann");
        watch.command("ticket remove", "0 -90 --owner ann", tickets, "ann");
    }

    private void mapCalls() {
        int rows = watch.scale();
        routes.time("GET /api/map/edges", "world=moon", players, "turns");
        routes.time(
                "GET /api/map/columns", "x=0&z=0&width=256&depth=" + 25 * rows, watch.size(6400, "columns"), "states");
        routes.time(
                "GET /api/map/versions",
                "level=0&x=0&z=0&width=64&depth=" + 6 * rows,
                watch.size(384, "tiles"),
                "versions");
        for (int level : new int[] {0, 2, 6}) {
            Size size = watch.size(100, "players; new, level " + level);
            routes.time("GET /api/map/tile", "level=" + level + "&x=-7#&z=-70", size, "");
        }
        for (Building building : Building.values()) {
            routes.time(
                    "GET /api/map/tile", "level=2&z=0&x=" + building.corner().x() / 16, building.size(watch), "");
        }
    }

    private void storageCalls() {
        Size columns = watch.size(25, "columns");
        routes.time(
                "POST /api/pregen",
                number -> Json.write(Map.of(
                        "columns",
                        LongStream.range(0, columns.count())
                                .mapToObj(n -> List.of(-9000 + 5L * number + n % 5, n / 5))
                                .toList())),
                columns,
                "\"chunks\": ?[1-9]");
        watch.command(
                "pregen",
                "--x 0 --z 900000 --radius " + Stopped.radius(watch.size(200, "")),
                watch.size(200, "columns, by a server"),
                Stopped.STORED_SOME);
        String directory = "running-backups" + watch.scale();
        Size stored = watch.size(300, "built chunks, by a server");
        watch.command("backup", directory, stored, "backup 1 ");
        routes.time(
                "POST /api/backup",
                Json.write(Map.of("directory", watch.site().file(directory).toString())),
                stored,
                "number");
        routes.time("GET /api/backup", "", stored, "done");
    }

    /** Last, so that the crash finds these edits in the journal. */
    private void blockCalls() {
        routes.time("POST /api/block", "x=#&y=300&z=0&block=stone", players, "stone");
        routes.time("GET /api/block", "x=#&y=300&z=0", players, "stone");
        watch.command("block set", "9 300 0 stone", players, "stone");
        watch.command("block get", "9 300 0", players, "stone");
        Size box = watch.size(80 * 80 * 4, "blocks");
        int top = 299 + 4 * watch.scale();
        routes.time(
                "POST /api/fill",
                "x1=1#00&y1=300&z1=0&x2=1#79&y2=" + top + "&z2=79&block=stone",
                box,
                "" + box.count());
        watch.command("block fill", "2000 300 0 2079 " + top + " 79 stone", box, "\\b" + box.count() / 1000);
    }
}
