package dev.loam.server.embed.cluster;

import static java.util.Objects.requireNonNull;

import dev.loam.protocol.Protocol;
import dev.loam.server.storage.postgres.Lease;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Which server should run which world. A world's load is its players, and a little for merely running. */
final class Placement {
    private static final int IDLE_WORLD_LOAD = 10;

    /** A move must narrow a gap by more than noise would: this share of the busier server's load, or half a world. */
    private static final double MARGIN = 0.2;

    record Move(String world, UUID from, UUID to) {}

    private final Roster roster;
    private final Map<UUID, Integer> loads = new HashMap<>();

    Placement(Roster roster) {
        this.roster = roster;
        for (Lease lease : roster.leases().values()) {
            if (lease.holder() != null) {
                loads.merge(lease.holder(), loadOf(lease.world()), Integer::sum);
            }
        }
    }

    /** The least loaded of the most willing servers that can run a world, other than its holder. */
    Optional<Roster.Server> heirOf(String world) {
        Roster.Server holder = roster.holderOf(world);
        return roster.servers().values().stream()
                .filter(server -> !server.equals(holder)
                        && server.isResponsive()
                        && server.profile().stance().compareTo(Profile.Stance.DRAINING) <= 0
                        && server.profile().serves().contains(world))
                .min(Comparator.comparing((Roster.Server server) ->
                                server.profile().failed().contains(world))
                        .thenComparing(server -> server.profile().stance())
                        .thenComparingInt(this::loadOf));
    }

    /** One for whom it is worth stopping a world that runs well. */
    Optional<Roster.Server> openHeirOf(String world) {
        return heirOf(world)
                .filter(server -> server.profile().stance() == Profile.Stance.OPEN
                        && !server.profile().failed().contains(world));
    }

    /** The lightest world, of the busiest server, whose move would even things out. */
    Optional<Move> nextMove() {
        return roster.leases().keySet().stream()
                .filter(roster::isRunning)
                .sorted(Comparator.comparingInt((String world) -> -loadOf(holderOf(world)))
                        .thenComparingInt(this::loadOf)
                        .thenComparing(Protocol.DEFAULT_WORLD::equals))
                .flatMap(world -> openHeirOf(world)
                        .filter(heir -> evensOut(world, heir))
                        .map(heir -> new Move(world, holderOf(world).id(), heir.id()))
                        .stream())
                .findFirst();
    }

    private boolean evensOut(String world, Roster.Server heir) {
        int busier = loadOf(holderOf(world));
        return busier - loadOf(heir) >= loadOf(world) + Math.max(IDLE_WORLD_LOAD / 2.0, MARGIN * busier);
    }

    private Roster.Server holderOf(String world) {
        return requireNonNull(roster.holderOf(world));
    }

    private int loadOf(String world) {
        return IDLE_WORLD_LOAD + roster.players().getOrDefault(world, 0);
    }

    private int loadOf(Roster.Server server) {
        return loads.getOrDefault(server.id(), 0);
    }
}
