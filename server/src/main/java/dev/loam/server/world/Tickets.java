package dev.loam.server.world;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.config.WorldConfig;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The tickets in force. Changes to persistent ones go into the open commit. */
final class Tickets {
    /** A generous average for a chunk of real terrain, uniform ones included. */
    static final int BYTES_PER_CHUNK = 600;

    private final WorldContext context;
    private final Chunks chunks;
    private final Commits commits;
    private final Map<Key, Held> tickets = new LinkedHashMap<>();
    private final NavigableSet<Ticket> soonestToExpire =
            new TreeSet<>(Comparator.comparing((Ticket ticket) -> Objects.requireNonNull(ticket.expiresAt()))
                    .thenComparing(Ticket::owner)
                    .thenComparingLong(ticket -> ticket.column().x())
                    .thenComparingLong(ticket -> ticket.column().z()));
    private long columnCount;

    private record Key(ColumnPos column, String owner) {}

    private record Held(Ticket ticket, int columnCount, Claim claim) {}

    Tickets(WorldContext context, Chunks chunks, Commits commits) {
        this.context = context;
        this.chunks = chunks;
        this.commits = commits;
    }

    int count() {
        return tickets.size();
    }

    List<Ticket> list() {
        return tickets.values().stream().map(Held::ticket).toList();
    }

    /** Why there is no room for this ticket, or null if there is. */
    @Nullable
    String checkRoom(Ticket ticket) {
        WorldConfig.Tickets limits = context.config().tickets();
        Held replaced = tickets.get(new Key(ticket.column(), ticket.owner()));
        long columns = columnCount + ticket.columns().size() - (replaced == null ? 0 : replaced.columnCount);
        if (replaced == null && tickets.size() >= limits.max()) {
            return "there are " + tickets.size() + " tickets, which is the limit set by tickets.max";
        }
        if (columns > limits.maxColumns()) {
            return "tickets would hold " + columns + " columns, and tickets.max_columns is " + limits.maxColumns();
        }
        if (columns * chunks.heights().layers() * BYTES_PER_CHUNK
                > context.surroundings().memoryBytes() / 2) {
            return "tickets would hold " + columns + " columns, which is more than this server's memory allows";
        }
        return null;
    }

    /** Puts a ticket in force without storing it. */
    void restore(Ticket ticket) {
        List<ColumnPos> columns = ticket.columns();
        Held held = new Held(ticket, columns.size(), chunks.claimColumns(columns));
        remove(ticket.column(), ticket.owner());
        tickets.put(new Key(ticket.column(), ticket.owner()), held);
        columnCount += held.columnCount;
        if (ticket.expiresAt() != null) {
            soonestToExpire.add(ticket);
        }
    }

    /** Adds a ticket, in place of any that its owner has on that column. */
    void add(Ticket ticket) {
        restore(ticket);
        if (ticket.persistent()) {
            commits.open().save(ticket.toStored());
        }
    }

    /** Returns whether there was one. */
    boolean remove(ColumnPos column, String owner) {
        Held held = tickets.remove(new Key(column, owner));
        if (held == null) {
            return false;
        }
        chunks.scheduler().release(held.claim);
        columnCount -= held.columnCount;
        if (held.ticket.expiresAt() != null) {
            soonestToExpire.remove(held.ticket);
        }
        if (held.ticket.persistent()) {
            commits.open().remove(held.ticket.toStored());
        }
        return true;
    }

    void expire() {
        while (!soonestToExpire.isEmpty()) {
            Ticket ticket = soonestToExpire.first();
            Instant expiresAt = Objects.requireNonNull(ticket.expiresAt());
            if (expiresAt.isAfter(context.surroundings().wallClock().instant())) {
                return;
            }
            remove(ticket.column(), ticket.owner());
        }
    }
}
