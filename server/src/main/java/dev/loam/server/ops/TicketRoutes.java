package dev.loam.server.ops;

import static java.util.Objects.requireNonNullElse;

import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.v1.WorldInfo;
import dev.loam.server.world.Ticket;
import dev.loam.server.world.WorldAdmin;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds, removes, lists and counts tickets. Their x and z are a column's. */
public final class TicketRoutes {
    private static final Duration MAX_TTL = Duration.ofDays(3650);

    public record Add(
            @Nullable Integer face,
            long x,
            long z,
            String owner,
            @Nullable String reason,
            @Nullable Integer radius,
            @Nullable Long ttlSeconds,
            @Nullable Boolean persistent,
            @Nullable Boolean loadOnly) {}

    record Remove(@Nullable Integer face, long x, long z, String owner) {}

    record Filter(@Nullable String owner) {}

    public record Entry(
            @Nullable Integer face,
            long x,
            long z,
            String owner,
            String reason,
            int radius,
            boolean persistent,
            boolean loadOnly,
            @Nullable String expiresAt) {
        public static Entry of(WorldInfo world, Ticket ticket) {
            Instant expiry = ticket.expiresAt();
            return new Entry(
                    Places.shown(world, ticket.column().face()),
                    ticket.column().x(),
                    ticket.column().z(),
                    ticket.owner(),
                    ticket.reason(),
                    ticket.radius(),
                    ticket.persistent(),
                    ticket.loadOnly(),
                    expiry == null ? null : expiry.toString());
        }
    }

    public record Listing(List<Entry> tickets) {}

    public record Count(int count) {}

    private TicketRoutes() {}

    public static void addTo(Router router, Worlds worlds) {
        router.get("/api/tickets", request -> new Listing(list(worlds.admin(request), request)));
        router.get(
                "/api/tickets/count",
                request -> new Count(find(worlds.admin(request), request).size()));
        router.post("/api/tickets", request -> add(worlds.admin(request), request.as(Add.class)));
        router.delete("/api/tickets", request -> remove(worlds.admin(request), request.as(Remove.class)));
    }

    private static List<Ticket> find(WorldAdmin world, Request request) {
        String owner = request.as(Filter.class).owner();
        return Worlds.await(world.tickets()).stream()
                .filter(ticket -> owner == null || owner.equals(ticket.owner()))
                .toList();
    }

    private static List<Entry> list(WorldAdmin world, Request request) {
        return find(world, request).stream()
                .map(ticket -> Entry.of(world.info(), ticket))
                .sorted(Comparator.comparing(Entry::owner)
                        .thenComparingInt(entry -> requireNonNullElse(entry.face(), 0))
                        .thenComparingLong(Entry::x)
                        .thenComparingLong(Entry::z))
                .toList();
    }

    private static Entry add(WorldAdmin world, Add add) {
        Ticket ticket;
        try {
            ticket = new Ticket(
                    Places.column(world.info(), add.face(), add.x(), add.z()),
                    add.owner(),
                    requireNonNullElse(add.reason(), ""),
                    requireNonNullElse(add.radius(), 0),
                    requireNonNullElse(add.persistent(), true),
                    add.ttlSeconds() == null ? null : expiry(add.ttlSeconds()),
                    requireNonNullElse(add.loadOnly(), false));
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest(String.valueOf(e.getMessage()));
        }
        return Entry.of(world.info(), Worlds.await(world.addTicket(ticket)));
    }

    private static Instant expiry(long ttlSeconds) {
        if (ttlSeconds < 1 || ttlSeconds > MAX_TTL.toSeconds()) {
            throw ApiException.badRequest("a ticket that expires lasts from 1 second to " + MAX_TTL.toDays() + " days");
        }
        return Instant.now().plusSeconds(ttlSeconds).truncatedTo(ChronoUnit.MILLIS);
    }

    private static Remove remove(WorldAdmin world, Remove remove) {
        ColumnPos column = new ColumnPos(Places.face(world.info(), remove.face()), remove.x(), remove.z());
        if (!Worlds.await(world.removeTicket(column, remove.owner()))) {
            throw ApiException.notFound("'" + remove.owner() + "' has no ticket on " + column);
        }
        return remove;
    }
}
