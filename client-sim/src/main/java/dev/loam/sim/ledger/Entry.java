package dev.loam.sim.ledger;

import dev.loam.client.LocalWorld;
import java.util.Optional;

/** One edit in a ledger, and what the server said of it. */
public record Entry(long id, Batch batch, Fate fate) {
    public enum Fate {
        UNANSWERED,
        ACKED,
        REFUSED
    }

    /** What is wrong with the world, given this edit. */
    public Optional<String> faultIn(LocalWorld world) {
        int shown = batch.countIn(world);
        boolean all = shown == batch.size();
        if ((all && fate != Fate.REFUSED) || (shown == 0 && fate != Fate.ACKED)) {
            return Optional.empty();
        }
        String edit = "edit " + id + " at " + batch.first();
        if (shown < 0) {
            return Optional.of(edit + " lies in a chunk that is unavailable or was not sent");
        }
        String verdict = switch (fate) {
            case ACKED -> " was acknowledged and is lost";
            case REFUSED -> " was refused and yet applied";
            case UNANSWERED -> " is torn";
        };
        return Optional.of(edit + verdict + ": the world has " + shown + " of its " + batch.size() + " changes");
    }
}
