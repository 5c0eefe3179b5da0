package dev.loam.server.world;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Geometry;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.api.GameWorld;
import dev.loam.server.config.WorldConfig;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What an operator can ask of a running world, from any thread. A change is answered once it is durable, and a
 * refusal fails its future with {@link RefusedException}. Futures complete on the world's thread, so whatever follows
 * them must be moved off it.
 */
public final class WorldAdmin {
    private final Engine engine;
    private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** One player, for a list. */
    public record Presence(
            String name, int id, Position position, int viewRadius, Set<Scope> scopes, Duration online) {}

    WorldAdmin(Engine engine) {
        this.engine = engine;
    }

    /** The block table, heights, border and spawn, none of which change while the world runs. */
    public WorldInfo info() {
        return engine.rules.info();
    }

    public Geometry geometry() {
        return engine.rules.geometry();
    }

    public boolean canStandAt(Position position) {
        return engine.rules.canStandAt(position);
    }

    public CompletableFuture<List<Presence>> players() {
        return query(() -> engine.players.all().stream().map(this::presence).toList());
    }

    /** Answers whether the player was there. */
    public CompletableFuture<Boolean> disconnect(String name, Disconnect.Reason reason, String detail) {
        return query(() -> engine.logins.drop(name, reason, detail));
    }

    /** Sends a player elsewhere, and answers whether they were here. A place outside the world means its spawn. */
    public CompletableFuture<Boolean> send(String name, Destination destination) {
        return change(answer -> answer.complete(engine.logins.send(name, destination)));
    }

    public CompletableFuture<Holders> why(ChunkPos chunk) {
        return query(() -> Holders.of(chunk, engine));
    }

    /** Answers the id of the block, as far as edits are durable. */
    public CompletableFuture<Integer> block(BlockPos at) {
        return request(answer -> {
            if (engine.rules.hasBlock(at)) {
                engine.chunks.whenLoaded(answer, List.of(at.chunk()), loaded -> readBlock(at, answer));
            } else {
                refuse(answer, at + " is outside the world", false);
            }
        });
    }

    /** As a player's edit, but with no limits of reach or rate. The edit must not be empty. */
    public CompletableFuture<EditOutcome> edit(BlockEdit edit) {
        return request(answer -> {
            EditOutcome refusal = engine.rules.checkEdit(edit);
            if (refusal != null) {
                answer.complete(refusal);
            } else {
                engine.edits.submit(this, null, edit, answer::complete);
            }
        });
    }

    /** Runs code as a module's callback would be run. If it throws, nothing is changed, and the future fails with that. */
    public <T> CompletableFuture<T> call(Function<GameWorld, T> callback) {
        return change(answer -> {
            CompletableFuture<T> result = new CompletableFuture<>();
            Throwable thrown = engine.game.call(world -> result.complete(callback.apply(world)));
            if (thrown != null) {
                answer.completeExceptionally(thrown);
            } else {
                engine.commits.acknowledge(() -> answer.complete(result.join()));
            }
        });
    }

    public CompletableFuture<List<Ticket>> tickets() {
        return query(engine.tickets::list);
    }

    /** Adds a ticket, in place of any that its owner has on that column. */
    public CompletableFuture<Ticket> addTicket(Ticket ticket) {
        return change(answer -> {
            String noRoom = engine.tickets.checkRoom(ticket);
            if (noRoom != null) {
                refuse(answer, noRoom, false);
            } else {
                engine.tickets.add(ticket);
                engine.commits.acknowledge(() -> answer.complete(ticket));
            }
        });
    }

    /** Answers whether there was one. */
    public CompletableFuture<Boolean> removeTicket(ColumnPos column, String owner) {
        return change(answer -> {
            boolean removed = engine.tickets.remove(column, owner);
            engine.commits.acknowledge(() -> answer.complete(removed));
        });
    }

    /**
     * Generates and stores what these columns lack, in turn with the players' loads, and answers how many chunks that
     * was. The columns are held meanwhile, so ask for a few hundred at a time.
     */
    public CompletableFuture<Integer> pregenerate(List<ColumnPos> columns) {
        return change(answer -> Pregeneration.start(engine, columns, answer));
    }

    /** Applies new settings, but for the terrain's, the border and the spawn's, which are read once. */
    public CompletableFuture<WorldConfig> reconfigure(WorldConfig config) {
        return query(() -> {
            engine.reconfigure(config);
            return config;
        });
    }

    /** For once the world will never be stepped again. Refuses what is unanswered, and all that comes later. */
    public void close() {
        closed = true;
        unanswered.forEach(answer -> refuse(
                answer, "the world has stopped here; a change that was asked for may or may not have been made", true));
    }

    static void refuse(CompletableFuture<?> answer, String why, boolean temporary) {
        answer.completeExceptionally(new RefusedException(why, temporary));
    }

    private Presence presence(Player player) {
        Duration online = Duration.ofNanos(engine.context.nowNanos() - player.joinedAtNanos);
        return new Presence(
                player.name(), player.id, player.position, player.reach.near().load(), player.arrival.scopes(), online);
    }

    private void readBlock(BlockPos at, CompletableFuture<Integer> answer) {
        PublishedChunk chunk = engine.chunks.residency().published(at.chunk());
        if (chunk == null) {
            refuse(answer, at.chunk() + " did not load in time", true);
        } else if (chunk instanceof PublishedChunk.Unavailable) {
            refuse(answer, "the record of " + at.chunk() + " is damaged", false);
        } else {
            answer.complete((int) PublishedChunk.encoded(at.chunk(), chunk).expand()[at.voxelIndex()]);
        }
    }

    <T> CompletableFuture<T> query(Supplier<T> question) {
        return request(answer -> answer.complete(question.get()));
    }

    private <T> CompletableFuture<T> change(Consumer<CompletableFuture<T>> task) {
        return request(answer -> {
            String obstacle = engine.edits.obstacle();
            if (obstacle != null) {
                refuse(answer, obstacle, true);
            } else {
                task.accept(answer);
            }
        });
    }

    @SuppressWarnings("CollectionUndefinedEquality") // By identity.
    private <T> CompletableFuture<T> request(Consumer<CompletableFuture<T>> task) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        unanswered.add(answer);
        var unused = answer.whenComplete((result, failure) -> unanswered.remove(answer));
        if (closed) {
            refuse(answer, "the world has stopped here", true);
        } else if (engine.context.inbox().offer(() -> task.accept(answer), 1)) {
            engine.context.surroundings().wake().run();
        } else {
            refuse(answer, "the world is too busy", true);
        }
        return answer;
    }
}
