package dev.loam.server.world;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the allowances of a player who has left until they would be full again, so that logging in anew does not
 * refill them. Owned by the world's thread.
 */
final class Allowances {
    record OfPlayer(Allowance travel, Allowance changes) {}

    private final Map<String, OfPlayer> oldestFirst = new LinkedHashMap<>();

    OfPlayer take(String name, long nowNanos) {
        OfPlayer kept = oldestFirst.remove(name);
        return kept != null ? kept : new OfPlayer(Allowance.forClient(nowNanos), Allowance.forClient(nowNanos));
    }

    void keep(String name, OfPlayer allowances, long nowNanos) {
        oldestFirst.put(name, allowances);
        for (var kept = oldestFirst.values().iterator(); kept.hasNext(); kept.remove()) {
            OfPlayer oldest = kept.next();
            if (!oldest.travel.isFull(nowNanos) || !oldest.changes.isFull(nowNanos)) {
                return;
            }
        }
    }
}
