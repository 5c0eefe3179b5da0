package dev.loam.server.world;

import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldRecords;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * About how many of this world's requests for tickets wait in each other world, so that one that never runs cannot fill
 * the disk. Only the store knows which have been taken, so a tally rises with each request and falls with a count there.
 */
final class SentRequests {
    static final int MAX_WAITING = 16_384;

    private final WorldContext context;
    private final WorldRecords records;
    private final Map<String, Tally> tallies = new HashMap<>();

    private static final class Tally {
        int counted;
        int sentSince;
        /** False until a count has shown what earlier runs left. */
        boolean known;

        boolean inUse;
        boolean counting;

        int waiting() {
            return counted + sentSince;
        }
    }

    SentRequests(WorldContext context, WorldRecords records) {
        this.context = context;
        this.records = records;
    }

    /** Removals have twice the room, so that a ticket that could be asked for can also be given up. */
    boolean hasRoom(String world, boolean wanted) {
        return use(world).waiting() < (wanted ? MAX_WAITING : 2 * MAX_WAITING);
    }

    /** For a request that is on disk, where every later count sees it. */
    void add(String world) {
        use(world).sentSince++;
    }

    void recount() {
        tallies.forEach((world, tally) -> {
            if (tally.inUse && !tally.counting && (!tally.known || tally.waiting() > MAX_WAITING / 2)) {
                recount(world, tally);
            }
        });
    }

    private void recount(String world, Tally tally) {
        int sentBefore = tally.sentSince;
        tally.inUse = false;
        tally.counting = true;
        context.onWorker(() -> count(world), found -> {
            tally.counting = false;
            found.ifPresent(count -> {
                tally.known = true;
                tally.counted = count;
                tally.sentSince -= sentBefore;
            });
        });
    }

    /** Runs on a worker. Empty if the store has failed. */
    private OptionalInt count(String world) {
        try {
            return OptionalInt.of(
                    records.countTicketRequests(world, context.config().name() + "/"));
        } catch (StorageException e) {
            context.metrics().storageErrors.increment();
            return OptionalInt.empty();
        }
    }

    private Tally use(String world) {
        Tally tally = tallies.computeIfAbsent(world, key -> new Tally());
        tally.inUse = true;
        return tally;
    }
}
