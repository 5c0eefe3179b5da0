package dev.loam.server.world;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.v1.Limits;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.TickTimer.Phase;
import dev.loam.server.world.game.Game;

/** The systems of one world, and the order in which they run. */
final class Engine {
    private static final String SPAWN_OWNER = "spawn";

    final WorldContext context;
    final WorldRules rules;
    final Commits commits;
    final Chunks chunks;
    final FarTerrain far;
    final Weather weather;
    final Edits edits;
    final Tickets tickets;
    final TicketRequests ticketRequests;
    final Players players;
    final Logins logins;
    final MemoryGuard memory;

    final Journal journal;
    final ExpandedChunks expanded;
    final Crowd crowd;
    final PlayerRecords playerRecords;
    final GameHost host;
    final Game game;

    private final Views views;
    private final TickTimer timer;
    private volatile WorldStatus status;
    private long ticks;
    private boolean stopping;

    Engine(WorldContext context, Ground ground) {
        this.context = context;
        HeightRange heights =
                HeightRange.ofBlocks(ground.pinned().getMinY(), ground.pinned().getMaxY());
        rules = new WorldRules(context, ground.pinned(), ground.spawn());
        commits = new Commits(context, ground.records());
        chunks = Chunks.create(context, heights, rules.geometry(), ground.chunks(), commits);
        far = new FarTerrain(context, ground, chunks, commits);
        weather = new Weather(context);
        journal = new Journal(context, chunks.residency(), commits, chunks.dirty(), far.updates);
        expanded = new ExpandedChunks(context, chunks.residency(), chunks.dirty());
        host = new GameHost(this, ground.pinned().getBlocksWithBehaviourList());
        game = new Game(host, ground.rules(), ground.state());
        chunks.residency().listen(game.tenant());
        context.inbox().post(game::start);
        edits = new Edits(chunks, commits, journal, expanded, game);
        tickets = new Tickets(context, rules.bounds(), chunks, commits, game);
        ticketRequests = new TicketRequests(context, ground, commits, tickets, () -> edits.obstacle() == null);
        views = new Views(context, chunks, far, weather, game);
        crowd = new Crowd(context, rules.geometry());
        playerRecords = new PlayerRecords(context, ground.records(), commits);
        players = new Players(context, rules, views, crowd, playerRecords, edits, game, host);
        memory = new MemoryGuard(
                context, chunks, far, expanded, views, players, () -> game.memoryBytes() + commits.backlogBytes());
        logins = new Logins(context, rules, players, playerRecords, () -> memory.isShort() || commits.isBacklogFull());
        timer = new TickTimer(
                context.metrics(), context.surroundings().meters().config().clock());

        holdSpawn();
        ground.tickets().forEach(stored -> tickets.restore(Ticket.from(stored)));
        status = survey(0);
        context.metrics().watch(this::status);
    }

    /** Takes in what has arrived and starts what it calls for. A tick also does the work that goes by the clock. */
    void step(boolean tick) {
        timer.start();
        int arrived = context.inbox().drain();
        chunks.waiting().resume();
        timer.finish(Phase.INBOX);
        if (tick) {
            game.tick();
            timer.finish(Phase.GAME);
            upkeep();
            timer.finish(Phase.UPKEEP);
            crowd.tick();
            timer.finish(Phase.CROWD);
        }
        chunks.scheduler()
                .startLoads(stopping || memory.isExhausted(), players.all().size() > 0);
        if (!stopping && !memory.isExhausted()) {
            far.startLoads(tick);
        }
        timer.finish(Phase.LOADING);
        if (tick || stopping) {
            chunks.dirty().startSnapshots(stopping);
        }
        commits.advance(tick || stopping, game::flushAll);
        context.outbox().flush();
        timer.finish(Phase.SAVING);
        if (tick) {
            ticks++;
            timer.finishTick();
        }
        if (tick || stopping) {
            status = survey(arrived);
        }
    }

    /** For any thread. */
    WorldStatus status() {
        return status;
    }

    void reconfigure(WorldConfig config) {
        Limits before = rules.limits();
        context.reconfigure(config);
        if (!rules.limits().equals(before)) {
            players.tellLimits();
        }
        players.resizeViews();
    }

    void beginStopping() {
        stopping = true;
        edits.close();
        chunks.waiting().close();
        logins.close();
        game.stop();
    }

    boolean hasStopped() {
        return stopping && commits.isIdle() && chunks.dirty().count() == 0;
    }

    private void upkeep() {
        chunks.scheduler().renewBudgets();
        views.tick();
        weather.tick(players.all());
        logins.tick();
        tickets.expire();
        ticketRequests.tick();
        playerRecords.saveDue();
        expanded.shrinkQuiet();
        memory.tick();
        long cacheBytes =
                Math.min(memory.roomForCacheBytes(), context.config().loading().cacheBytes());
        far.tick(stopping, cacheBytes / 4);
        chunks.residency().unload(cacheBytes - far.residency.cachedBytes());
        chunks.loader().retryFailed();
    }

    private void holdSpawn() {
        WorldConfig.Spawn spawn = context.config().spawn();
        if (spawn.keepLoaded()) {
            int radius = ChunkPos.chunksSpanning(spawn.radius());
            tickets.restore(
                    new Ticket(rules.spawn().chunk().column(), SPAWN_OWNER, "spawn.keep_loaded", radius, false, null));
        }
    }

    private WorldStatus survey(int inboxTasks) {
        Residency residency = chunks.residency();
        return new WorldStatus(
                ticks,
                players.all().size(),
                residency.residentChunks(),
                residency.residentBytes(),
                residency.cachedBytes(),
                residency.queuedChunks(),
                chunks.dirty().count(),
                tickets.count(),
                inboxTasks,
                journal.uncommittedChanges(),
                chunks.dirty().journalBytes(),
                journal.oldestUncommittedNanos() / 1e9,
                memory.neededBytes(),
                context.surroundings().memoryBytes(),
                views.maxRadius(),
                memory.isShort(),
                commits.failure());
    }
}
