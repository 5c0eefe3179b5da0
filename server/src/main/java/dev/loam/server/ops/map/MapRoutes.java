package dev.loam.server.ops.map;

import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.Planet;
import dev.loam.server.auth.Secrets;
import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.Links;
import dev.loam.server.ops.Places;
import dev.loam.server.ops.Response;
import dev.loam.server.ops.Router;
import dev.loam.server.ops.TicketRoutes;
import dev.loam.server.ops.Worlds;
import dev.loam.server.world.HeightRange;
import dev.loam.server.world.Holders;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.World;
import dev.loam.server.world.WorldAdmin;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The map's routes. The page also uses those for status, players and tickets. */
public final class MapRoutes {
    private static final int MAX_NAMES = 20;
    private static final int MAX_TILES = 4096;

    record Column(@Nullable Integer face, long x, long z) {}

    record Edges(List<List<Fold>> folds) {}

    record TileArea(@Nullable Integer face, int level, long x, long z, int width, int depth) {}

    record Versions(List<Long> versions) {}

    record States(String states) {}

    /** What holds a column: how many of its chunks are in each state, and the first few of the players by name. */
    record Why(
            Map<String, Integer> chunks,
            int playerCount,
            List<String> players,
            List<TicketRoutes.Entry> tickets,
            long changesSinceSave,
            int pendingRequests) {}

    private MapRoutes() {}

    public static void addTo(Router router, Worlds worlds, Tiles tiles, Secrets secrets) {
        MapPage.addTo(router);
        Links links = new Links(worlds.peers());
        router.post("/api/map/link", request -> {
            worlds.require(request); // A wrong world is better refused now than in the browser.
            return links.make(secrets.adminToken(), System.nanoTime());
        });
        router.post("/map/login", links::logIn);
        router.get("/api/map/tile", request -> tile(worlds.of(request), request.as(Tile.class), tiles));
        router.get("/api/map/versions", request -> versions(worlds.of(request), request.as(TileArea.class)));
        router.get(
                "/api/map/columns", request -> new States(ColumnStates.of(worlds.of(request), request.as(Area.class))));
        router.get("/api/map/edges", request -> edges(worlds.admin(request)));
        router.get("/api/map/why", request -> why(worlds.of(request), request.as(Column.class)));
    }

    private static Response tile(World world, Tile tile, Tiles tiles) {
        long version = version(world, tile);
        return Response.of("application/octet-stream", tiles.get(world, tile, version))
                .with("content-encoding", "gzip")
                .with("loam-version", Long.toString(version));
    }

    private static Versions versions(World world, TileArea area) {
        if (area.width < 1 || area.depth < 1 || (long) area.width * area.depth > MAX_TILES) {
            throw ApiException.badRequest("an area has 1 to " + MAX_TILES + " tiles");
        }
        return new Versions(IntStream.range(0, area.width * area.depth)
                .mapToObj(i -> new Tile(area.face, area.level, area.x + i % area.width, area.z + i / area.width))
                .map(tile -> version(world, tile))
                .toList());
    }

    private static long version(World world, Tile tile) {
        return world.atlas()
                .version(Sheet.of(world).wrap(tile.columns(world.admin().info())));
    }

    private static Edges edges(WorldAdmin world) {
        return new Edges(
                world.geometry() instanceof Planet planet
                        ? IntStream.range(0, Planet.FACES)
                                .mapToObj(planet::edges)
                                .toList()
                        : List.of());
    }

    /** Asks about one chunk at a time, so that no tick waits for a whole column. */
    private static Why why(World world, Column at) {
        ColumnPos column = Places.column(world.admin().info(), at.face(), at.x(), at.z());
        HeightRange heights = world.atlas().heights();
        Map<String, Integer> chunks = new TreeMap<>();
        Set<String> players = new TreeSet<>();
        Set<Ticket> tickets = new LinkedHashSet<>();
        long changes = 0;
        int requests = 0;
        for (int y = heights.minChunkY(); y <= heights.maxChunkY(); y++) {
            Holders holders = Worlds.await(world.admin().why(column.chunk(y)));
            chunks.merge(holders.state(), 1, Integer::sum);
            players.addAll(holders.players());
            tickets.addAll(holders.tickets());
            changes += holders.changesSinceSave();
            requests = Math.max(requests, holders.pendingRequests());
        }
        return new Why(
                chunks,
                players.size(),
                players.stream().limit(MAX_NAMES).toList(),
                tickets.stream()
                        .map(ticket -> TicketRoutes.Entry.of(world.admin().info(), ticket))
                        .toList(),
                changes,
                requests);
    }
}
