package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.PlayerEntered;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.api.Rendering;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.storage.StateEntries;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.world.game.Host;
import it.unimi.dsi.fastutil.ints.IntList;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The world, as its game sees it. It is made before the parts that call the game, so it looks each up when asked. */
final class GameHost implements Host {
    private final Engine engine;
    private final WorldContext context;
    private final Set<Integer> blocksWithBehaviour;
    private final Map<Claim, String> reasons = new LinkedHashMap<>();

    GameHost(Engine engine, List<Integer> blocksWithBehaviour) {
        this.blocksWithBehaviour = Set.copyOf(blocksWithBehaviour);
        this.engine = engine;
        context = engine.context;
    }

    /** Why the game holds a chunk, once for each hold. */
    List<String> reasonsToHold(ChunkPos chunk) {
        return reasons.entrySet().stream()
                .filter(held -> held.getKey().holds(chunk))
                .map(Map.Entry::getValue)
                .toList();
    }

    Seat seat(Player player) {
        return new Seat() {
            @Override
            public String name() {
                return player.name();
            }

            @Override
            public Position position() {
                return player.position;
            }

            @Override
            public boolean may(Scope scope) {
                return player.may(scope);
            }

            @Override
            public void send(ServerMessage message) {
                Client client = player.client;
                engine.commits.weigh(message.getSerializedSize());
                whenDurable(() -> {
                    // By now the connection may be in another world.
                    if (engine.players.of(client) == player) {
                        context.outbox().tell(client, () -> client.send(message));
                    }
                });
            }

            @Override
            public void share(List<SharedFrame> frames) {
                Client client = player.client;
                context.outbox().tell(client, () -> client.share(frames));
            }

            @Override
            public void sendTo(Destination destination) {
                // Posted, because leaving runs callbacks, and the commit is still being published.
                whenDurable(() -> context.post(() -> {
                    if (engine.players.of(player.client) == player) {
                        engine.logins.send(player.name(), destination);
                    }
                }));
            }

            @Override
            public boolean canSave() {
                return engine.playerRecords.canSave(player);
            }

            @Override
            public void save(List<StateEntry> data) {
                player.data = data;
                data.forEach(entry -> engine.commits.weigh(entry.getSerializedSize()));
                engine.playerRecords.save(player);
            }
        };
    }

    @Override
    public WorldConfig config() {
        return context.config();
    }

    @Override
    public Instant now() {
        return context.surroundings().wallClock().instant();
    }

    @Override
    public Rendering rendering() {
        return engine.weather.current();
    }

    @Override
    public @Nullable Rendering chosenRendering() {
        return engine.weather.chosen();
    }

    @Override
    public void chooseRendering(@Nullable Rendering rendering) {
        engine.weather.choose(rendering);
    }

    @Override
    public HeightRange heights() {
        return engine.chunks.heights();
    }

    @Override
    public Geometry geometry() {
        return engine.chunks.geometry();
    }

    @Override
    public boolean contains(BlockPos at) {
        return engine.rules.hasBlock(at);
    }

    @Override
    public int blockKinds() {
        return engine.rules.info().getBlocksCount();
    }

    @Override
    public boolean everHadBehaviour(int block) {
        return blocksWithBehaviour.contains(block);
    }

    @Override
    public @Nullable PublishedChunk published(ChunkPos chunk) {
        return engine.chunks.residency().published(chunk);
    }

    @Override
    public char[] voxels(ChunkPos chunk) {
        return engine.expanded.voxels(chunk);
    }

    @Override
    public long decodes() {
        return engine.expanded.decodes();
    }

    @Override
    public void write(ChunkPos chunk, IntList changes, List<StateEntry> entries) {
        engine.journal.append(chunk, changes, entries);
    }

    @Override
    public void write(StoredEntry entry) {
        engine.commits.open().save(entry);
        engine.commits.weigh(StateEntries.memoryBytes(entry.getEntry()));
    }

    @Override
    public void whenDurable(Runnable task) {
        engine.commits.whenDurable(task);
    }

    @Override
    public boolean isKeepingUp() {
        return engine.edits.hasRoomForGame();
    }

    @Override
    public boolean refusesChanges() {
        return engine.edits.obstacle() != null;
    }

    @Override
    public Hold hold(List<ChunkPos> chunks, String reason) {
        return hold(Claim.onChunks(engine.chunks.residency(), chunks), reason);
    }

    @Override
    public Hold hold(View view, String reason) {
        return hold(Claim.onView(engine.chunks.residency(), view, heights()), reason);
    }

    @Override
    public Hold holdEmpty(ChunkPos chunk, String reason) {
        Residency residency = engine.chunks.residency();
        Claim claim = Claim.onChunks(residency, List.of(chunk));
        claim.take(1, (page, slot) -> {
            residency.startLoading(page, slot);
            residency.finishLoading(page, slot, PublishedChunk.Uniform.of(0));
        });
        return hold(claim, reason);
    }

    @Override
    public boolean addTicket(Ticket ticket) {
        boolean hasRoom = engine.tickets.checkRoom(ticket) == null;
        if (hasRoom) {
            engine.tickets.add(ticket);
        }
        return hasRoom;
    }

    @Override
    public @Nullable Ticket ticket(ColumnPos column, String owner) {
        return engine.tickets.find(column, owner);
    }

    @Override
    public void resetTicket(ColumnPos column, String owner, @Nullable Ticket ticket) {
        if (ticket == null) {
            engine.tickets.remove(column, owner);
        } else if (!ticket.equals(ticket(column, owner))) {
            engine.tickets.add(ticket);
        }
    }

    @Override
    public Set<String> worldNames() {
        return context.surroundings().worldNames();
    }

    @Override
    public void requireRoomToRequest(String world, boolean wanted) {
        engine.ticketRequests.requireRoom(world, wanted);
    }

    @Override
    public void request(String world, Ticket ticket, boolean wanted) {
        engine.ticketRequests.send(world, ticket, wanted);
    }

    @Override
    public Figure show(PlayerEntered description, Position position) {
        return engine.crowd.show(description, position);
    }

    @Override
    public void count(Event event, int times) {
        context.metrics().count(event, times);
    }

    private Hold hold(Claim claim, String reason) {
        if (!claim.isLoaded()) {
            engine.chunks.scheduler().requestInBackground(claim);
        }
        reasons.put(claim, reason);
        return () -> {
            reasons.remove(claim);
            engine.chunks.scheduler().release(claim);
        };
    }
}
