package dev.loam.server.world;

import dev.loam.protocol.ColumnPos;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.world.game.Game;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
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
    private final Bounds bounds;
    private final Chunks chunks;
    private final Commits commits;
    private final Game game;
    private final Object2LongOpenHashMap<String> columnsByModule = new Object2LongOpenHashMap<>();
    private final Map<Key, Held> tickets = new LinkedHashMap<>();
    private final NavigableSet<Ticket> soonestToExpire =
            new TreeSet<>(Comparator.comparing((Ticket ticket) -> Objects.requireNonNull(ticket.expiresAt()))
                    .thenComparing(Ticket::owner)
                    .thenComparingInt(ticket -> ticket.column().face())
                    .thenComparingLong(ticket -> ticket.column().x())
                    .thenComparingLong(ticket -> ticket.column().z()));
    private long columnCount;

    private record Key(ColumnPos column, String owner) {}

    private record Held(Ticket ticket, int columnCount, Claim claim) {}

    Tickets(WorldContext context, Bounds bounds, Chunks chunks, Commits commits, Game game) {
        this.bounds = bounds;
        this.game = game;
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

    @Nullable
    Ticket find(ColumnPos column, String owner) {
        Held held = tickets.get(new Key(column, owner));
        return held == null ? null : held.ticket;
    }

    /** The same ticket at its column's true address, which another world cannot know. */
    Ticket wrap(Ticket ticket) {
        return new Ticket(
                chunks.geometry().wrap(ticket.column()),
                ticket.owner(),
                ticket.reason(),
                ticket.radius(),
                ticket.persistent(),
                ticket.expiresAt(),
                ticket.loadOnly());
    }

    /** Why there is no room for this ticket, or null if there is. */
    @Nullable
    String checkRoom(Ticket ticket) {
        if (!bounds.contains(ticket.column())) {
            return ticket.column() + " is outside the world";
        }
        WorldConfig.Tickets limits = context.config().tickets();
        Held replaced = tickets.get(new Key(ticket.column(), ticket.owner()));
        long columns =
                columnCount + ticket.columns(chunks.geometry()).size() - (replaced == null ? 0 : replaced.columnCount);
        if (replaced == null && tickets.size() >= limits.max()) {
            return "there are " + tickets.size() + " tickets, which is the limit set by tickets.max";
        }
        long own = columnsByModule.getLong(ticket.module()) + columns - columnCount;
        if (!ticket.module().isEmpty() && own > limits.columnsPerModule()) {
            return "the module would hold " + own + " columns, and tickets.columns_per_module is "
                    + limits.columnsPerModule();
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
        List<ColumnPos> columns = ticket.columns(chunks.geometry());
        Held held = new Held(ticket, columns.size(), chunks.claimColumns(columns));
        remove(ticket.column(), ticket.owner());
        tickets.put(new Key(ticket.column(), ticket.owner()), held);
        count(held, true);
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
        count(held, false);
        chunks.scheduler().release(held.claim);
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

    private void count(Held held, boolean added) {
        int change = added ? held.columnCount : -held.columnCount;
        columnCount += change;
        columnsByModule.addTo(held.ticket.module(), change);
        columnsByModule.remove(held.ticket.module(), 0L);
        if (!held.ticket.loadOnly()) {
            held.claim.parts().forEach(part -> game.ticketChanged(part.page().pos(), part.slots(), added));
        }
    }
}
