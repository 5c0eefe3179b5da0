package dev.loam.server.world;

import dev.loam.protocol.v1.EditResult;
import dev.loam.server.world.game.Host;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** A world's meters. Gauges read the status that the last tick left, so a scrape never touches the tick. */
final class WorldMetrics {
    private static final Duration[] BUCKETS = LongStream.of(1, 2, 5, 10, 15, 25, 50, 100, 250, 1000, 5000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    final Counter ticks;
    final Loads chunks;
    final Loads tiles;
    final Counter tilePatches;
    final Counter blockChanges;
    final Counter snapshots;
    final Counter corrections;
    final Counter storageErrors;
    final Timer tickTime;
    final Timer commitTime;

    private final MeterRegistry registry;
    private final Tags tags;
    private final Map<EditResult.Status, Counter> edits = new EnumMap<>(EditResult.Status.class);

    private final Map<Host.Event, Counter> gameEvents = new EnumMap<>(Host.Event.class);

    /** What comes into one {@link Residency} and leaves it. */
    record Loads(Counter fromDisk, Counter fromGenerator, Counter cacheHits, Counter unloads) {}

    WorldMetrics(String world, MeterRegistry registry) {
        this.registry = registry;
        tags = Tags.of("world", world);
        ticks = counter("ticks", "Ticks run");
        chunks = loads("chunk", "Chunks");
        tiles = loads("tile", "Far tiles");
        tilePatches = counter("tile.patches", "Far tiles saved because blocks in them had changed");
        blockChanges = counter("block.changes", "Block changes made durable");
        snapshots = counter("snapshots", "Changed chunks written whole");
        corrections = counter("corrections", "Moves and teleports refused");
        storageErrors = counter("storage.errors", "Reads and writes that failed or found damage");
        tickTime = timer("tick", "How long the world's thread worked in a tick");
        commitTime = timer("commit", "Time from sealing a commit to its being durable");
        for (Host.Event event : Host.Event.values()) {
            gameEvents.put(event, counter("game.events", "What the game's simulation has done", "event", label(event)));
        }
        for (EditResult.Status status : EditResult.Status.values()) {
            if (status != EditResult.Status.UNRECOGNIZED && status != EditResult.Status.STATUS_UNSPECIFIED) {
                edits.put(status, counter("edits", "Players' edits answered", "result", label(status)));
            }
        }
    }

    void countEdit(EditResult.Status status) {
        Objects.requireNonNull(edits.get(status)).increment();
    }

    void count(Host.Event event, int times) {
        Objects.requireNonNull(gameEvents.get(event)).increment(times);
    }

    Counter phaseSeconds(Enum<?> phase) {
        return counter("tick.phase.seconds", "Time that the world's thread worked", "phase", label(phase));
    }

    void watch(Supplier<WorldStatus> status) {
        gauge(status, "players", "Players in the world", WorldStatus::players);
        gauge(status, "chunks.resident", "Chunks in memory, cached ones included", WorldStatus::residentChunks);
        gauge(status, "chunks.resident.bytes", "Memory of the chunks in memory", WorldStatus::residentBytes);
        gauge(status, "chunks.cached.bytes", "Memory of the chunks that nothing holds", WorldStatus::cachedBytes);
        gauge(status, "chunks.queued", "Chunks waiting to load", WorldStatus::queuedChunks);
        gauge(status, "chunks.dirty", "Chunks with changes that their snapshots lack", WorldStatus::dirtyChunks);
        gauge(status, "tickets", "Tickets in force", WorldStatus::tickets);
        gauge(status, "inbox.tasks", "Tasks that waited for the last tick", WorldStatus::inboxTasks);
        gauge(status, "uncommitted.changes", "Block changes not yet on disk", WorldStatus::uncommittedChanges);
        gauge(status, "journal.bytes", "Changes that are on disk but in no snapshot", WorldStatus::journalBytes);
        gauge(
                status,
                "oldest.unsaved.edit.seconds",
                "Age of the oldest change not yet on disk",
                WorldStatus::oldestUnsavedEditSeconds);
        gauge(status, "memory.needed.bytes", "The world's memory, less its cache", WorldStatus::neededBytes);
        gauge(status, "memory.budget.bytes", "The memory that the world may use", WorldStatus::budgetBytes);
        gauge(status, "memory.short", "1 while views are shrunk or logins refused", s -> s.shortOfMemory() ? 1 : 0);
        gauge(status, "view.radius.chunks", "The largest view that players get", WorldStatus::viewRadius);
        gauge(status, "storage.writable", "0 while writes fail", s -> s.storageFailure() == null ? 1 : 0);
    }

    void watchFar(Supplier<FarTerrain.Status> status) {
        gauge(status, "tiles.resident", "Far tiles in memory, cached ones included", FarTerrain.Status::residentTiles);
        gauge(status, "tiles.resident.bytes", "Memory of the far tiles in memory", FarTerrain.Status::residentBytes);
        gauge(status, "tiles.queued", "Far tiles waiting to load", FarTerrain.Status::queuedTiles);
        gauge(status, "tiles.stale.chunks", "Changed chunks that far tiles lack", FarTerrain.Status::staleChunks);
        gauge(status, "tiles.levels", "The levels of far terrain that memory allows", FarTerrain.Status::maxLevel);
    }

    private Loads loads(String kind, String plural) {
        return new Loads(
                counter(kind + ".loads", plural + " brought into memory", "source", "disk"),
                counter(kind + ".loads", plural + " brought into memory", "source", "generator"),
                counter(kind + ".cache.hits", plural + " wanted again while still cached"),
                counter(kind + ".unloads", plural + " dropped from memory"));
    }

    private Counter counter(String name, String help, String... moreTags) {
        return Counter.builder("loam." + name)
                .description(help)
                .tags(tags.and(moreTags))
                .register(registry);
    }

    private Timer timer(String name, String help) {
        return Timer.builder("loam." + name)
                .description(help)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    private <T> void gauge(Supplier<T> status, String name, String help, ToDoubleFunction<T> value) {
        Gauge.builder("loam." + name, () -> value.applyAsDouble(status.get()))
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
