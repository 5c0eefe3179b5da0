package dev.loam.server.embed.cluster;

import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.postgres.Lease;
import dev.loam.server.storage.postgres.Leases;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on the leases that nobody uses. Every server does it, and of two that try at once one wins. */
record Succession(UUID self, Leases leases) {
    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);

    void strikeOffTheDead(Roster seen) throws StorageException {
        for (Roster.Server server : seen.servers().values()) {
            if (server.isExpired() && leases.expire(server.id())) {
                LOG.warn(
                        "Server {} has been silent for its whole lease, and is struck off",
                        server.profile().name());
            }
        }
    }

    /** Finds heirs for this server's spent leases and for those with no holder, the heaviest first. */
    void moveLeases(Roster seen, Predicate<Lease> spent) throws StorageException {
        Roster plan = seen;
        List<Lease> loose = seen.leases().values().stream()
                .filter(lease -> seen.holderOf(lease.world()) == null || spent.test(lease))
                .sorted(Comparator.comparingInt(lease -> -seen.players().getOrDefault(lease.world(), 0)))
                .toList();
        for (Lease lease : loose) {
            UUID heir = new Placement(plan)
                    .heirOf(lease.world())
                    .map(Roster.Server::id)
                    .orElse(null);
            if (heir != null || lease.holder() != null) {
                if (!leases.move(lease, heir, self)) {
                    return; // Another server is at it, and a new survey is on its way.
                }
                plan = plan.with(new Lease(lease.world(), heir, lease.epoch() + 1));
            }
        }
    }
}
