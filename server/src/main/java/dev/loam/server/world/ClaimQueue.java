package dev.loam.server.world;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/** Claims that load one after another, and take their turns as if they were one player. */
final class ClaimQueue implements Demand {
    private final Set<Claim> claims = new LinkedHashSet<>();

    void add(Claim claim) {
        claims.add(claim);
    }

    void remove(Claim claim) {
        claims.remove(claim);
    }

    @Override
    public int take(int max, Taker taker) {
        int count = 0;
        for (Iterator<Claim> oldest = claims.iterator(); count < max && oldest.hasNext(); ) {
            count += oldest.next().take(max - count, taker);
            if (count < max) {
                oldest.remove();
            }
        }
        return count;
    }
}
