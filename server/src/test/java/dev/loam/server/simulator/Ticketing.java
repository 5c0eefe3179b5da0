package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.world.Ticket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Adds and removes tickets. After a restart, each is as its last acknowledged request left it, or as a later one did. */
final class Ticketing implements Part {
    private final Simulation sim;
    /** For each ticket, the requests that may be the last to have reached the disk, oldest first. */
    private final Map<Key, List<Request>> possible = new LinkedHashMap<>();

    private int requests;

    private record Key(ColumnPos column, String owner) {}

    /** What a request leaves on disk; null for nothing. */
    private record Request(int number, Ticket stored) {}

    Ticketing(Simulation sim) {
        this.sim = sim;
        sim.offerSometimes("add a ticket", 3, this::add);
        sim.offerSometimes("remove a ticket", 2, () -> {
            Key key = anyKey();
            track(key, null, sim.env.admin().removeTicket(key.column, key.owner));
        });
    }

    @Override
    public void started() {
        Map<Key, List<Request>> before = new LinkedHashMap<>();
        possible.forEach((key, requests) -> before.put(key, List.copyOf(requests)));
        sim.whenAnswered(
                sim.env.admin().tickets(),
                (tickets, none) -> before.forEach((key, requests) -> {
                    Ticket found = tickets.stream()
                            .filter(ticket -> key.equals(new Key(ticket.column(), ticket.owner())))
                            .findAny()
                            .orElse(null);
                    assertThat(requests)
                            .as("what may have left %s", found)
                            .anyMatch(request -> explains(request.stored, found));
                    sim.count(found == null ? "tickets gone" : "tickets restored");
                }));
    }

    private boolean explains(Ticket stored, Ticket found) {
        boolean expired = stored != null
                && stored.expiresAt() != null
                && !stored.expiresAt().isAfter(sim.env.now());
        return Objects.equals(stored, found) || (found == null && expired);
    }

    private void add() {
        Key key = anyKey();
        Instant expiry = Instant.ofEpochMilli(sim.env.now().toEpochMilli() + sim.random.nextInt(4000));
        Ticket ticket = new Ticket(
                key.column,
                key.owner,
                "request " + requests,
                sim.oneOf(0, 1, 2),
                sim.chance(0.8),
                sim.chance(0.3) ? expiry : null);
        track(key, ticket.persistent() ? ticket : null, sim.env.admin().addTicket(ticket));
    }

    private void track(Key key, Ticket stored, CompletableFuture<?> answer) {
        Request request = new Request(requests++, stored);
        List<Request> list = possible.computeIfAbsent(key, none -> new ArrayList<>(List.of(new Request(-1, null))));
        list.add(request);
        sim.whenAnswered(answer, (value, refusal) -> {
            if (refusal == null) {
                list.removeIf(other -> other.number < request.number);
            } else {
                list.remove(request);
            }
        });
    }

    private Key anyKey() {
        return new Key(new ColumnPos(sim.oneOf(0, -1, 40), 0), sim.pick(List.of("farm", "quest")));
    }
}
