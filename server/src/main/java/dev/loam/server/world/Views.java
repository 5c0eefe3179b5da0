package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.game.Game;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Keeps each player's view round them, at the size that they, the settings and the memory allow. */
final class Views {
    private final WorldContext context;
    private final Chunks chunks;
    private final FarTerrain far;
    private final Weather weather;
    private final Game game;
    private final View empty;

    /** A view moves at most once a tick, so that teleporting without pause costs no more than flying. */
    private final Set<Player> behind = new LinkedHashSet<>();

    private long tick;
    private int memoryCapChunks = Integer.MAX_VALUE;

    Views(WorldContext context, Chunks chunks, FarTerrain far, Weather weather, Game game) {
        this.far = far;
        this.weather = weather;
        this.game = game;
        this.context = context;
        this.chunks = chunks;
        empty = View.empty(chunks.heights(), chunks.geometry());
    }

    int configuredRadius() {
        return ChunkPos.chunksSpanning(context.config().loading().distance());
    }

    /** The largest load radius that anybody has now. */
    int maxRadius() {
        return Math.min(configuredRadius(), memoryCapChunks);
    }

    void capRadius(int radiusChunks) {
        memoryCapChunks = radiusChunks;
    }

    Reach reachOf(Player player) {
        WorldConfig.Loading loading = context.config().loading();
        int wanted = player.wantedViewDistance;
        int distance = wanted <= 0 ? loading.distance() : Math.min(wanted, loading.distance());
        int load = Math.min(ChunkPos.chunksSpanning(distance), memoryCapChunks);
        int unload = load + ChunkPos.chunksSpanning(loading.unloadDistance()) - configuredRadius();
        return far.reach(new View.Radii(load, unload), player.client.horizon());
    }

    /** Works out what the Welcome is to say. */
    void measure(Player player) {
        player.reach = reachOf(player);
        player.rendering = weather.toWire(player.reach);
    }

    void open(Player player) {
        moveView(player, empty);
    }

    /** Tells the player the size of their view, and then makes it so. */
    void resize(Player player) {
        player.reach = reachOf(player);
        context.outbox().send(player.client, ServerMessage.newBuilder().setViewDistance(player.reach.toWire()));
        weather.tell(player);
        follow(player);
    }

    void follow(Player player) {
        View view = player.view();
        if (view.center().equals(player.position.block().chunk()) && player.viewReach.equals(player.reach)) {
            return;
        }
        if (player.viewMovedInTick == tick) {
            behind.add(player);
        } else {
            moveView(player, view);
        }
    }

    void close(Player player) {
        behind.remove(player);
        chunks.scheduler().cancel(player.demand);
        chunks.residency().move(player.demand.holding(), empty);
        far.follow(player.far, empty, List.of(), Heading.NONE);
    }

    void tick() {
        tick++;
        List<Player> due = List.copyOf(behind);
        behind.clear();
        due.forEach(this::follow);
    }

    private void moveView(Player player, View from) {
        Position before = chunks.geometry().unfold(player.viewMovedAt, player.position.block());
        Heading heading = Heading.of(player.position.xFrom(before), player.position.zFrom(before));
        View view = from.moveTo(player.position.block().chunk(), player.reach.near(), heading);
        Holding holding = chunks.residency().move(player.demand.holding(), view);
        player.demand.follow(holding);
        List<Holding> rings = far.follow(player.far, view, player.reach.rings(), heading);
        player.viewReach = player.reach;
        game.viewMoved(player.inGame, view);
        player.viewMovedAt = player.position;
        player.viewMovedInTick = tick;
        chunks.scheduler().request(player.demand);
        Client client = player.client;
        context.outbox().tell(client, () -> client.viewMoved(holding, rings));
    }
}
