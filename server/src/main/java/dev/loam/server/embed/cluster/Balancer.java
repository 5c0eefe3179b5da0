package dev.loam.server.embed.cluster;

import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Moves a world only for an imbalance that lasts, since its players must load their views again. One thread. */
final class Balancer {
    /** Longer than players take to follow a world, which looks empty until they have. */
    private static final long EMPTY_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private long calmAtNanos;

    Balancer(long nowNanos) {
        calmAtNanos = nowNanos;
    }

    /** The move that is due now. Every server comes to the same one, and its holder makes it. */
    Optional<Placement.Move> due(Roster roster, long nowNanos) {
        for (String world : roster.leases().keySet()) {
            Roster.Server holder = roster.holderOf(world);
            if (holder != null
                    && holder.profile().stance() != Profile.Stance.COMMAND
                    && !(holder.isResponsive() && roster.isRunning(world))) {
                // One move at a time. After a death, or a move of players, the clock starts again.
                if (!holder.isResponsive() || roster.players().getOrDefault(world, 0) > 0) {
                    calmAtNanos = nowNanos;
                }
                return Optional.empty();
            }
        }
        Optional<Placement.Move> next = new Placement(roster).nextMove();
        if (next.isEmpty()) {
            calmAtNanos = nowNanos;
        }
        return next.filter(move -> nowNanos - calmAtNanos
                >= (roster.players().getOrDefault(move.world(), 0) == 0 ? EMPTY_PATIENCE_NANOS : PATIENCE_NANOS));
    }
}
