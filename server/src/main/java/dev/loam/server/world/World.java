package dev.loam.server.world;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.GameRequest;
import dev.loam.server.config.WorldConfig;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A running world, as seen from outside. One thread calls {@link #step}. Everything else is for any thread, and only
 * leaves a task for the next step. A method that returns false has found the world too far behind to take it.
 */
public final class World {
    public static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1) / Protocol.TICKS_PER_SECOND;

    private final String name;
    private final WorldContext context;
    private final Engine engine;
    private final WorldAdmin admin;
    private final Atlas atlas;
    private long nextTickNanos;

    public World(WorldConfig config, Ground ground, Surroundings surroundings, long nowNanos) {
        name = config.name();
        context = new WorldContext(config, surroundings, nowNanos);
        engine = new Engine(context, ground);
        admin = new WorldAdmin(engine);
        atlas = new Atlas(admin, engine.chunks, ground.chunks(), engine.journal.versions());
        nextTickNanos = nowNanos;
    }

    /**
     * Does all that there is to do now, and returns when the next tick is due. After an exception the world must not
     * be stepped again: what it had half done then never reaches a commit.
     */
    public long step(long nowNanos) {
        return step(nowNanos, 1);
    }

    /** Runs up to so many of the ticks that are due. The rest are not made up, which would add to what made them late. */
    public long step(long nowNanos, int maxTicks) {
        context.advanceTo(nowNanos);
        long due = Math.max(0, Math.floorDiv(nowNanos - nextTickNanos, TICK_NANOS) + 1);
        nextTickNanos += due * TICK_NANOS;
        for (long tick = 1; tick < Math.min(due, maxTicks); tick++) {
            engine.step(true);
        }
        engine.step(due > 0);
        return nextTickNanos;
    }

    /** For the stepping thread: how long after the last step another is wanted, tick or no tick. */
    public long nanosUntilCommit() {
        return engine.commits.nanosUntilDue();
    }

    /** Whether, as of the latest tick, nobody is there and nothing waits to be loaded or saved. */
    public boolean isAtRest() {
        WorldStatus now = status();
        return now.players() == 0
                && now.inboxTasks() == 0
                && now.queuedChunks() == 0
                && now.dirtyChunks() == 0
                && now.uncommittedChanges() == 0
                && now.storageFailure() == null;
    }

    /** For the stepping thread: whether {@link #stop} has been called and everything has since been saved. */
    public boolean hasStopped() {
        return engine.hasStopped();
    }

    public void stop() {
        context.post(engine::beginStopping);
    }

    /** Makes a commit of nothing, so that a store which has become unreachable is noticed before the next edit. */
    public void probeStorage() {
        context.post(() -> engine.commits.acknowledge(() -> {}));
    }

    public String name() {
        return name;
    }

    public WorldStatus status() {
        return engine.status();
    }

    public WorldAdmin admin() {
        return admin;
    }

    public Atlas atlas() {
        return atlas;
    }

    /** The client hears either a Welcome or why not. */
    public void join(Client client, Arrival arrival) {
        context.post(() -> engine.logins.arrive(client, arrival));
    }

    /** Takes out the player of this name, if any. Completes, on the world's thread, once their record is on disk. */
    public CompletableFuture<Void> release(String name) {
        CompletableFuture<Void> saved = new CompletableFuture<>();
        context.inbox().post(() -> engine.logins.release(name, () -> saved.complete(null)));
        if (status().players() == 0) {
            context.surroundings().wake().run(); // Its next tick may be a while off.
        }
        return saved;
    }

    /** A move waits for the tick: waking the world for each would cost more than all that it does with them. */
    public boolean move(Client client, Position to, int correctionsSeen) {
        return context.inbox().offer(ifPresent(client, player -> engine.players.move(player, to, correctionsSeen)), 1);
    }

    public boolean teleport(Client client, Position to, int correctionsSeen) {
        return offerNow(1, ifPresent(client, player -> engine.players.teleport(player, to, correctionsSeen)));
    }

    public boolean setViewDistance(Client client, int distance) {
        return offerNow(1, ifPresent(client, player -> engine.players.setViewDistance(player, distance)));
    }

    public boolean edit(Client client, long editId, BlockEdit edit) {
        return offerNow(edit.size(), () -> engine.players.edit(client, editId, edit));
    }

    /** It is answered as an edit is. */
    public boolean request(Client client, GameRequest request) {
        return offerNow(2 + request.getSerializedSize() / Long.SIZE, () -> engine.players.request(client, request));
    }

    private boolean offerNow(int weight, Runnable task) {
        boolean taken = context.inbox().offer(task, weight);
        context.surroundings().wake().run();
        return taken;
    }

    private Runnable ifPresent(Client client, Consumer<Player> action) {
        return () -> {
            Player player = engine.players.of(client);
            if (player != null) {
                action.accept(player);
            }
        };
    }
}
