package dev.loam.server.world;

import dev.loam.protocol.Protocol;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.StateEntry;
import dev.loam.server.storage.format.StoredEntry;
import dev.loam.server.world.game.Host;
import it.unimi.dsi.fastutil.objects.Object2LongLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries requests for tickets between worlds by way of the store, so that neither a crash nor a world that is not
 * running loses one. The source's commit writes a request among the target's records. The target's commit deletes it,
 * changes the ticket and notes the request's number, so one that is read or written a second time does nothing.
 */
final class TicketRequests {
    private static final Logger LOG = LoggerFactory.getLogger(TicketRequests.class);
    private static final long LOG_GAP_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int TICKS_PER_READ = 5;
    private static final int MAX_PER_READ = 4096;
    private static final int MAX_REMEMBERED = 16_384;

    /** Numbers keep up with the time, so that losing the record of the last one does not bring old ones back. */
    private static final int NUMBERS_PER_MILLISECOND = 1024;

    /** Stands for this world as a source. */
    private static final String OWN = "";

    private final WorldContext context;
    private final WorldRecords records;
    private final Commits commits;
    private final Tickets tickets;
    private final BooleanSupplier canChange;
    private final SentRequests sent;
    private final Allowance refusalLogs;
    private final Object2LongMap<String> lastByWorld = new Object2LongOpenHashMap<>();

    /** A request deletes the one before it for that ticket, so repeats do not pile up for a world that is away. */
    private final Object2LongLinkedOpenHashMap<List<Object>> lastByTicket = new Object2LongLinkedOpenHashMap<>();

    /** A lone world looks only when it has cause to. */
    private boolean mayHaveSome = true;

    private boolean reading;
    private long ticks;

    TicketRequests(WorldContext context, Ground ground, Commits commits, Tickets tickets, BooleanSupplier canChange) {
        this.context = context;
        this.commits = commits;
        this.tickets = tickets;
        this.canChange = canChange;
        records = ground.records();
        refusalLogs = new Allowance(LOG_GAP_NANOS, context.nowNanos());
        sent = new SentRequests(context, records);
        ground.state().stream()
                .map(StoredEntry::getEntry)
                .filter(entry -> entry.getKind() == StateEntry.Kind.LAST_REQUEST)
                .forEach(entry -> lastByWorld.put(entry.getName(), entry.getTime()));
    }

    void requireRoom(String world, boolean wanted) {
        if (!sent.hasRoom(world, wanted)) {
            throw new IllegalStateException(
                    "too many requests for tickets wait for world '" + world + "' to take them");
        }
    }

    /** Adds a request to the open commit. */
    void send(String world, Ticket ticket, boolean wanted) {
        long number = Math.max(
                lastByWorld.getLong(OWN) + 1, context.surroundings().wallClock().millis() * NUMBERS_PER_MILLISECOND);
        noteLast(OWN, number);
        long earlier = lastByTicket.putAndMoveToLast(List.of(world, ticket.column(), ticket.owner()), number);
        if (earlier != 0) {
            commits.open().saveIn(world, removal(request(earlier)));
        } else if (lastByTicket.size() > MAX_REMEMBERED) {
            lastByTicket.removeFirstLong();
        }
        StoredEntry request = StoredEntry.newBuilder()
                .setEntry(request(number).setNumber(wanted ? 1 : 0))
                .setTicket(ticket.toStored())
                .build();
        commits.open().saveIn(world, request);
        commits.weigh(request.getSerializedSize());
        commits.whenDurable(() -> {
            mayHaveSome = true;
            if (earlier == 0) {
                sent.add(world);
            }
        });
    }

    void tick() {
        if (ticks % Protocol.TICKS_PER_SECOND == 0) {
            sent.recount();
        }
        boolean due = ticks++ % TICKS_PER_READ == 0
                && (mayHaveSome || context.surroundings().worldNames().size() > 1);
        if (due && !reading && canChange.getAsBoolean()) {
            reading = true;
            mayHaveSome = false;
            context.onWorker(this::read, found -> {
                reading = false;
                mayHaveSome |= found.map(requests -> !requests.isEmpty()).orElse(true);
                found.filter(requests -> canChange.getAsBoolean()).ifPresent(requests -> requests.forEach(this::take));
            });
        }
    }

    /** Runs on a worker. Empty if the store has failed, which the next read makes good. */
    private Optional<List<StoredEntry>> read() {
        try {
            return Optional.of(records.readTicketRequests(MAX_PER_READ));
        } catch (StorageException e) {
            context.metrics().storageErrors.increment();
            return Optional.empty();
        }
    }

    private void take(StoredEntry stored) {
        StateEntry request = stored.getEntry();
        String source = request.getName().substring(0, request.getName().indexOf('/'));
        commits.open().save(removal(request.toBuilder()));
        if (request.getTime() <= lastByWorld.getLong(source)) {
            return;
        }
        noteLast(source, request.getTime());
        Ticket ticket = tickets.wrap(Ticket.from(stored.getTicket()));
        if (request.getNumber() == 0) {
            tickets.remove(ticket.column(), ticket.owner());
            return;
        }
        String noRoom = tickets.checkRoom(ticket);
        if (noRoom == null) {
            tickets.add(ticket);
            return;
        }
        context.metrics().count(Host.Event.TICKET_REQUEST_REFUSED, 1);
        if (refusalLogs.spend((double) LOG_GAP_NANOS, context.nowNanos())) {
            LOG.warn(
                    "World {} refuses a ticket that world {} asked for: {}",
                    context.config().name(),
                    source,
                    noRoom);
        }
    }

    private void noteLast(String world, long number) {
        lastByWorld.put(world, number);
        StateEntry.Builder last = StateEntry.newBuilder()
                .setKind(StateEntry.Kind.LAST_REQUEST)
                .setName(world)
                .setTime(number);
        commits.open().save(StoredEntry.newBuilder().setEntry(last).build());
    }

    private StateEntry.Builder request(long number) {
        return StateEntry.newBuilder()
                .setKind(StateEntry.Kind.TICKET_REQUEST)
                .setName(context.config().name() + "/" + HexFormat.of().toHexDigits(number))
                .setTime(number);
    }

    private static StoredEntry removal(StateEntry.Builder entry) {
        return StoredEntry.newBuilder().setEntry(entry.setRemoved(true)).build();
    }
}
