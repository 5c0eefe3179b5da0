package dev.loam.server.world.game;

import com.google.protobuf.ByteString;
import dev.loam.protocol.Changes;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Position;
import dev.loam.server.api.GameWorld;
import dev.loam.server.api.Refusal;
import dev.loam.server.api.Setup;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.world.Tenant;
import dev.loam.server.world.View;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One world's game: its systems, and the events by which the world drives them. Each event hands its changes to the
 * host before it returns, but for those that wait for {@link #flushAll}. A check answers null for yes, and otherwise why not.
 */
public final class Game {
    /** Between callbacks, what has gathered is flushed at these sizes. An open chunk takes 64 KB. */
    private static final int FLUSH_AT_CHUNKS = 256;

    private static final int FLUSH_AT_STEPS = 1 << 17;

    final Host host;
    final Rulebook rules;
    final boolean hasModules;
    final Stage stage;
    final LiveChunks chunks;
    final Blocks blocks;
    final Callbacks callbacks;
    final Updates updates;
    final Inboxes inboxes;
    final Borders borders;
    final Networks networks;
    final Entities entities;
    final EntityTicks entityTicks;
    final Activation activation;
    final Anchors anchors;
    final Roster roster;
    final WorldData worldData;
    final Columns columns;
    final SharedColumns sharedColumns;
    final LoadEvents loadEvents;
    final Vetoes vetoes;
    final GameWorld world;

    /** It stands still while the simulation is paused. */
    long tick;

    int unflushedSteps;

    /** A running count of the blocks that callbacks have read, changed, woken or searched. */
    long work;

    boolean stopped;

    private final Editing editing;

    /** The changes of one edit in one chunk, packed as {@link Changes} does it. */
    public interface EditPart {
        ChunkPos chunk();

        IntList changes();
    }

    public Game(Host host, Rulebook rules, List<StoredEntry> stored) {
        this.host = host;
        this.rules = rules;
        hasModules = !rules.modules.isEmpty();
        stage = new Stage(host);
        chunks = new LiveChunks(this, host);
        blocks = new Blocks(this);
        callbacks = new Callbacks(this);
        updates = new Updates(this);
        inboxes = new Inboxes(this);
        borders = new Borders(this);
        networks = new Networks(this);
        entities = new Entities(this);
        entityTicks = new EntityTicks(this);
        activation = new Activation(this);
        anchors = new Anchors(this);
        roster = new Roster();
        worldData = new WorldData(this);
        columns = new Columns(this);
        sharedColumns = new SharedColumns(this);
        vetoes = new Vetoes(this);
        editing = new Editing(this);
        loadEvents = new LoadEvents(this);
        world = new ModuleWorld(this);
        for (StoredEntry entry : stored) {
            switch (entry.getEntry().getKind()) {
                case DATA -> worldData.restore(entry.getEntry());
                case INBOX -> inboxes.restore(entry);
                case COLUMNS -> columns.restore(entry);
                case LAST_ENTITY -> entities.restoreLastId(entry.getEntry().getTime());
                default -> {}
            }
        }
    }

    /** What the world is to tell of its chunks. */
    public Tenant tenant() {
        return new Tenancy(this);
    }

    public void start() {
        rules.starts.forEach(
                hook -> callbacks.tell(hook.module(), () -> hook.callback().accept(world)));
        flush();
    }

    public void tick() {
        if (stopped) {
            return;
        }
        boolean running = host.isKeepingUp();
        tick += running ? 1 : 0;
        activation.settle();
        if (running) {
            loadEvents.tick();
            vetoes.tick();
            for (Hook<Consumer<GameWorld>> hook : rules.ticks) {
                callbacks.run(hook.module(), () -> hook.callback().accept(world));
            }
            updates.run();
            entityTicks.run();
        } else {
            host.count(Host.Event.TICK_PAUSED, 1);
        }
        flushAll();
    }

    /** Unloads everything as far as modules can tell, and stops every clock. The players must have left. */
    public void stop() {
        if (!stopped) {
            stopped = true;
            loadEvents.stop();
            chunks.all().forEach(chunk -> activation.set(chunk, LiveChunk.UNWANTED));
            flushAll();
        }
    }

    /** Runs an operator's or an embedding program's code as a callback. Returns what it threw, or null. */
    public @Nullable Throwable call(Consumer<GameWorld> callback) {
        Throwable thrown = callbacks.wake(stage.attempt("admin", () -> callback.accept(world)), false);
        if (thrown == null) {
            callbacks.keep();
        } else {
            callbacks.undo();
        }
        flush();
        return thrown;
    }

    /** No module hears of the player until {@link #greet}. */
    public GamePlayer seat(Host.Seat seat, List<StateEntry> data) {
        return new GamePlayer(this, seat, data);
    }

    public void greet(GamePlayer player) {
        worldData.greet(player);
        roster.add(player);
        callbacks.tell(rules.joins, player);
        flush();
    }

    public void leave(GamePlayer player) {
        callbacks.tell(rules.leaves, player);
        flushAll();
        roster.remove(player);
        player.focus.remove();
    }

    public void viewMoved(GamePlayer player, View view) {
        sharedColumns.viewMoved(player, view);
        if (hasModules) {
            player.focus.moveTo(view.center(), view.radii());
        }
    }

    public @Nullable String checkMove(GamePlayer player, Position to) {
        return rules.moveChecks.isEmpty()
                ? null
                : onBehalfOf(player, () -> {
                    Throwable thrown = stage.withinBacklog(
                            () -> callbacks.attemptAll(rules.moveChecks, check -> check.check(world, player, to)));
                    boolean noRoom = thrown == null && !blocks.isEmpty() && host.refusesChanges();
                    return callbacks.finish(noRoom ? new Refusal("the server is too far behind with saving") : thrown);
                });
    }

    /** Makes the changes, unless a module refuses one. Their chunks must be loaded and available. */
    public @Nullable String edit(@Nullable GamePlayer player, Collection<? extends EditPart> parts) {
        return onBehalfOf(player, () -> editing.edit(player, parts));
    }

    /** What must be loaded before an edit: its chunks, their columns' data, and at times the chunks beside them. */
    public Collection<ChunkPos> needs(
            @Nullable GamePlayer player, Collection<ChunkPos> edited, Collection<? extends EditPart> parts) {
        return editing.needs(player, edited, parts);
    }

    public @Nullable String request(GamePlayer player, String channel, ByteString payload) {
        Hook<Setup.RequestHandler> hook = rules.requests.get(channel);
        return hook == null
                ? "no module listens on that channel"
                : onBehalfOf(
                        player,
                        () -> callbacks.run(
                                hook.module(), () -> hook.callback().handle(world, player, payload.toByteArray())));
    }

    /** A ticket that ticks has taken hold of these slots, or let go of them. */
    public void ticketChanged(PagePos page, long slots, boolean added) {
        for (Zone zone : List.of(activation.updateZone, activation.entityZone)) {
            if (added) {
                zone.add(page, slots);
            } else {
                zone.remove(page, slots);
            }
        }
    }

    public long memoryBytes() {
        return chunks.memoryBytes()
                + borders.memoryBytes()
                + entities.memoryBytes()
                + activation.memoryBytes()
                + roster.memoryBytes()
                + worldData.memoryBytes()
                + inboxes.memoryBytes()
                + columns.memoryBytes()
                + sharedColumns.memoryBytes()
                + vetoes.memoryBytes()
                + loadEvents.memoryBytes();
    }

    /**
     * Must run before each commit is sealed. It adds the records that are written whole for any change: written after
     * each event, they would let a stream of small edits cost as much as one of huge ones.
     */
    public void flushAll() {
        flush();
        chunks.writeLists();
        inboxes.flush();
        roster.savePlayers();
    }

    /** For between callbacks. Returns whether it flushed. */
    boolean flushIfFull() {
        boolean full = chunks.borrowed() >= FLUSH_AT_CHUNKS || unflushedSteps >= FLUSH_AT_STEPS;
        if (full) {
            flush();
        }
        return full;
    }

    /** The same, and returns whether what was flushed has left storage too far behind to go on. */
    boolean mustPause() {
        return flushIfFull() && !host.isKeepingUp();
    }

    void flush() {
        unflushedSteps = 0;
        entities.flush();
        chunks.flush();
        sharedColumns.flush();
        worldData.flush();
        roster.flush();
    }

    private @Nullable String onBehalfOf(@Nullable GamePlayer player, Supplier<@Nullable String> action) {
        inboxes.actor = Inboxes.payerFor(player);
        String refusal = action.get();
        inboxes.actor = null;
        flush();
        return refusal;
    }
}
