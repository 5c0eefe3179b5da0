package dev.loam.server.world.game;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Fold;
import dev.loam.protocol.PagePos;
import dev.loam.protocol.Protocol;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.Heading;
import dev.loam.server.world.View;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Decides which chunks are active: those in the zone of updates, those that an update has loaded for a while, and
 * those that share a network with either. It looks only at live chunks for which something has changed.
 */
final class Activation {
    private static final int LEASE_TICKS = 5 * Protocol.TICKS_PER_SECOND;
    private static final int MAX_LEASES = 4096;

    /** Nearness is judged among the pages within this many of a chunk's own; all beyond are equally far. */
    private static final int NEAR_PAGES = 1;

    final Zone updateZone;
    final Zone entityZone;
    final View nowhere;

    private final Game game;
    private final Host host;
    private final Set<Focus> foci = new LinkedHashSet<>();
    private final Map<ChunkPos, Lease> leasesOldestFirst = new LinkedHashMap<>();
    private Set<LiveChunk> stirred = new LinkedHashSet<>();

    private record Lease(int depth, long endTick, Host.Hold hold) {}

    /** The zones round one player or anchor. */
    final class Focus {
        private View updates = nowhere;
        private View entities = nowhere;

        /** No zone reaches past the limit, which is what is loaded for it. */
        void moveTo(ChunkPos center, View.Radii limit) {
            foci.add(this);
            become(
                    updates.moveTo(center, radii(host.config().updates().zone(), limit), Heading.NONE),
                    entities.moveTo(center, radii(host.config().entities().zone(), limit), Heading.NONE));
        }

        void remove() {
            foci.remove(this);
            become(nowhere, nowhere);
        }

        private void become(View nextUpdates, View nextEntities) {
            updateZone.move(updates, nextUpdates);
            entityZone.move(entities, nextEntities);
            updates = nextUpdates;
            entities = nextEntities;
        }
    }

    Activation(Game game) {
        this.game = game;
        host = game.host;
        nowhere = View.empty(host.heights(), host.geometry());
        Consumer<LiveChunk> stir = this::stir;
        updateZone = new Zone((page, slots) -> game.chunks.forEach(page, slots, stir));
        entityZone = new Zone((page, slots) -> game.chunks.forEach(page, slots, game.entityTicks::review));
    }

    static View.Radii radii(WorldConfig.Zone zone, View.Radii limit) {
        return new View.Radii(
                Math.min(limit.load(), ChunkPos.chunksSpanning(zone.enterDistance())),
                Math.min(limit.unload(), ChunkPos.chunksSpanning(zone.leaveDistance())));
    }

    Focus newFocus() {
        return new Focus();
    }

    /** Where the players and anchors are, by page. */
    Map<PagePos, List<ChunkPos>> centers() {
        return foci.stream()
                .map(focus -> focus.updates.center())
                .distinct()
                .collect(Collectors.groupingBy(ChunkPos::page));
    }

    /** To the nearest of the centres. */
    long distanceSquared(ChunkPos chunk, Map<PagePos, List<ChunkPos>> centers) {
        long nearest = Long.MAX_VALUE;
        for (Fold fold : host.geometry().around(chunk, NEAR_PAGES * PagePos.SIZE)) {
            nearest = Math.min(nearest, distanceSquaredOnFace(fold.apply(chunk), centers));
        }
        return nearest;
    }

    private static long distanceSquaredOnFace(ChunkPos chunk, Map<PagePos, List<ChunkPos>> centers) {
        long nearest = Long.MAX_VALUE;
        for (int dy = -NEAR_PAGES; dy <= NEAR_PAGES && !centers.isEmpty(); dy++) {
            for (int dz = -NEAR_PAGES; dz <= NEAR_PAGES; dz++) {
                for (int dx = -NEAR_PAGES; dx <= NEAR_PAGES; dx++) {
                    for (ChunkPos center : centers.getOrDefault(chunk.page().plus(dx, dy, dz), List.of())) {
                        nearest = Math.min(nearest, chunk.distanceSquared(center));
                    }
                }
            }
        }
        return nearest;
    }

    /** A chunk without networks is active from the moment that the game has it, if it is wanted. */
    void opened(LiveChunk chunk) {
        if (chunk.wiring == null) {
            set(chunk, ownDepth(chunk.pos));
        } else {
            game.networks.changed(chunk);
        }
    }

    void stir(LiveChunk chunk) {
        stirred.add(chunk);
    }

    /** Loads the target and has it active for a while, unless the cascade has gone far enough. */
    void lease(ChunkPos target, LiveChunk source) {
        if (source.depth < host.config().updates().maxCascade()
                && leasesOldestFirst.size() < MAX_LEASES
                && host.heights().contains(target.y())
                && !leasesOldestFirst.containsKey(target)) {
            Host.Hold hold = host.hold(List.of(target), "an update in " + source.pos);
            leasesOldestFirst.put(target, new Lease(source.depth + 1, game.tick + LEASE_TICKS, hold));
            game.chunks.forEach(target.page(), 1L << target.slot(), this::stir);
        }
    }

    /** Only a chunk that is nearer to a zone can keep another active, so no two can keep each other. */
    void renew(LiveChunk target, LiveChunk source) {
        Lease lease = source.depth < target.depth ? leasesOldestFirst.remove(target.pos) : null;
        if (lease != null) {
            leasesOldestFirst.put(target.pos, new Lease(lease.depth, game.tick + LEASE_TICKS, lease.hold));
        }
    }

    /** The chunk's depth, leaving networks aside. */
    int ownDepth(ChunkPos chunk) {
        if (updateZone.covers(chunk)) {
            return 0;
        }
        Lease lease = leasesOldestFirst.get(chunk);
        return lease == null ? LiveChunk.UNWANTED : lease.depth;
    }

    void settle() {
        for (var leases = leasesOldestFirst.entrySet().iterator(); leases.hasNext(); ) {
            Map.Entry<ChunkPos, Lease> oldest = leases.next();
            if (oldest.getValue().endTick > game.tick) {
                break;
            }
            oldest.getValue().hold.release();
            game.chunks.forEach(oldest.getKey().page(), 1L << oldest.getKey().slot(), this::stir);
            leases.remove();
        }
        Set<LiveChunk> due = stirred;
        stirred = new LinkedHashSet<>();
        due.removeIf(chunk -> chunk.unloaded);
        game.networks.settle(due);
        for (LiveChunk chunk : due) {
            if (chunk.wiring == null) {
                set(chunk, ownDepth(chunk.pos));
            }
        }
    }

    /** The chunk is active at any depth but {@link LiveChunk#UNWANTED}. */
    void set(LiveChunk chunk, int depth) {
        chunk.depth = depth;
        boolean active = depth != LiveChunk.UNWANTED && !chunk.isDamaged();
        if (active != chunk.active) {
            chunk.active = active;
            game.updates.follow(chunk);
            if (active) {
                game.borders.arrived(chunk.pos);
            } else {
                game.borders.stopWaiting(chunk);
            }
        }
    }

    long memoryBytes() {
        return updateZone.memoryBytes() + entityZone.memoryBytes();
    }
}
