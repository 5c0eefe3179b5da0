package dev.loam.server.world.game;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.server.api.Anchor;
import dev.loam.server.api.Data;
import dev.loam.server.api.Entity;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Network;
import dev.loam.server.api.Player;
import dev.loam.server.api.Priority;
import dev.loam.server.api.Rendering;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.world.Ticket;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The world as modules see it: each call is checked here, given true addresses, and passed to the system that does it. */
final class ModuleWorld implements GameWorld {
    private final Game game;
    private final Stage stage;
    private final Geometry geometry;

    ModuleWorld(Game game) {
        this.game = game;
        stage = game.stage;
        geometry = game.host.geometry();
    }

    @Override
    public Geometry geometry() {
        return geometry;
    }

    @Override
    public long tick() {
        return game.tick;
    }

    @Override
    public Set<String> worldNames() {
        return game.host.worldNames();
    }

    @Override
    public List<Player> players() {
        return List.copyOf(inside().roster.present());
    }

    @Override
    public boolean isLoaded(ChunkPos chunk) {
        return inside().host.published(geometry.wrap(chunk)) != null;
    }

    @Override
    public boolean isLoaded(ColumnPos column) {
        return inside().columns.isLoaded(geometry.wrap(column));
    }

    @Override
    public boolean isActive(ChunkPos chunk) {
        LiveChunk live = inside().chunks.find(geometry.wrap(chunk));
        return live != null && live.active;
    }

    @Override
    public int block(BlockPos at) {
        return inside().blocks.get(geometry.wrap(at));
    }

    @Override
    public void setBlock(BlockPos at, int block) {
        inside().blocks.set(geometry.wrap(at), block);
    }

    @Override
    public void schedule(BlockPos at, int delayTicks, Priority priority) {
        inside().blocks.schedule(geometry.wrap(at), UpdateQueue.order(UpdateQueue.requireDelay(delayTicks), priority));
    }

    @Override
    public void cancel(BlockPos at) {
        inside().blocks.cancel(geometry.wrap(at));
    }

    @Override
    public Data data() {
        return game.worldData.shelf.view(StateEntries.NO_BLOCK);
    }

    @Override
    public Data data(ColumnPos column) {
        return data(inside().columns.require(geometry.wrap(column)));
    }

    @Override
    public Data data(ChunkPos chunk) {
        return game.chunks.data(chunk(chunk)).view(StateEntries.NO_BLOCK);
    }

    @Override
    public Data data(BlockPos address) {
        BlockPos at = geometry.wrap(address);
        return game.chunks.data(chunk(at)).view(at.voxelIndex());
    }

    @Override
    public void connect(String kind, BlockPos address) {
        BlockPos at = geometry.wrap(address);
        game.networks.connect(kind, chunk(at), at.voxelIndex());
    }

    @Override
    public void disconnect(String kind, BlockPos address) {
        BlockPos at = geometry.wrap(address);
        game.networks.disconnect(kind, chunk(at), at.voxelIndex());
    }

    @Override
    public Optional<Network> network(String kind, BlockPos address) {
        BlockPos at = geometry.wrap(address);
        return game.networks.at(kind, chunk(at), at.voxelIndex());
    }

    @Override
    public int connections(String kind, ChunkPos chunk) {
        Mesh mesh = Networks.find(chunk(chunk), kind);
        return mesh == null ? 0 : mesh.size();
    }

    @Override
    public Optional<Instant> lastChange(ChunkPos chunk) {
        LiveChunk live = chunk(chunk);
        if (live.marked) {
            return Optional.of(Instant.ofEpochSecond(game.host.now().getEpochSecond()));
        }
        return live.changedAtSeconds == LiveChunk.NEVER
                ? Optional.empty()
                : Optional.of(Instant.ofEpochSecond(live.changedAtSeconds));
    }

    @Override
    public void markChanged(ChunkPos chunk) {
        LiveChunk live = chunk(chunk);
        stage.onKeep(() -> game.chunks.mark(live));
    }

    @Override
    public List<ChunkPos> idleChunks() {
        long latest = game.host
                .now()
                .minus(game.host.config().simulation().idleAfter())
                .getEpochSecond();
        return inside().chunks.all().stream()
                .filter(chunk -> !chunk.marked && chunk.changedAtSeconds < latest)
                .map(chunk -> chunk.pos)
                .filter(chunk -> !Columns.isData(chunk))
                .toList();
    }

    @Override
    public Entity spawn(String kind, Position position) {
        return inside().entities.spawn(kind, geometry.wrap(position));
    }

    @Override
    public Optional<Entity> entity(long id) {
        return inside().entities.find(id);
    }

    @Override
    public List<Entity> entities(ChunkPos chunk) {
        Set<LiveEntity> entities = chunk(chunk).entities;
        return entities == null ? List.of() : List.copyOf(entities);
    }

    @Override
    public Rendering rendering() {
        return inside().host.rendering();
    }

    @Override
    public void setRendering(@Nullable Rendering rendering) {
        Rendering before = inside().host.chosenRendering();
        stage.onUndo(() -> game.host.chooseRendering(before));
        game.host.chooseRendering(rendering);
    }

    @Override
    public Anchor addAnchor(BlockPos at) {
        return inside().anchors.add(at);
    }

    @Override
    public boolean addTicket(ColumnPos address, String label, int radius, TicketMode mode) {
        ColumnPos column = geometry.wrap(address);
        Ticket ticket = ticket(column, label, radius, mode);
        return ticket.equals(prepareUndo(column, ticket.owner())) || game.host.addTicket(ticket);
    }

    @Override
    public void removeTicket(ColumnPos address, String label) {
        ColumnPos column = geometry.wrap(address);
        if (prepareUndo(column, owner(label)) != null) {
            game.host.resetTicket(column, owner(label), null);
        }
    }

    @Override
    public void addTicketIn(String world, ColumnPos column, String label, int radius, TicketMode mode) {
        ask(world, ticket(column, label, radius, mode), true);
    }

    @Override
    public void removeTicketIn(String world, ColumnPos column, String label) {
        ask(world, ticket(column, label, 0, TicketMode.TICK), false);
    }

    private void ask(String world, Ticket ticket, boolean wanted) {
        inside().host.requireWorld(world);
        game.host.requireRoomToRequest(world, wanted);
        stage.requireRoom();
        stage.onKeep(() -> game.host.request(world, ticket, wanted));
    }

    private Ticket ticket(ColumnPos column, String label, int radius, TicketMode mode) {
        return new Ticket(column, owner(label), "", radius, true, null, mode == TicketMode.LOAD_ONLY);
    }

    /** Returns the ticket that an undo will bring back. */
    private @Nullable Ticket prepareUndo(ColumnPos column, String owner) {
        Ticket old = inside().host.ticket(column, owner);
        stage.onUndo(() -> game.host.resetTicket(column, owner, old));
        return old;
    }

    private String owner(String label) {
        return Ticket.ownerFor(stage.module(), label);
    }

    private LiveChunk chunk(ChunkPos chunk) {
        return inside().chunks.require(geometry.wrap(chunk));
    }

    private LiveChunk chunk(BlockPos at) {
        return inside().chunks.require(at);
    }

    private Game inside() {
        stage.requireCallback();
        return game;
    }
}
