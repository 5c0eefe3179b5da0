package dev.loam.server.world;

import static dev.loam.protocol.v1.Disconnect.Reason.OVERLOADED;
import static dev.loam.protocol.v1.Disconnect.Reason.REPLACED;
import static dev.loam.protocol.v1.Disconnect.Reason.SERVER_STOPPING;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.storage.Read;
import dev.loam.server.storage.format.StoredPlayer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The door: decides who comes in and where, and sees that each name has one connection. */
final class Logins {
    private static final Logger LOG = LoggerFactory.getLogger(Logins.class);

    /** So that a rush of logins leaves most of each tick to those who are playing. */
    private static final int ADMISSIONS_PER_TICK = 50;

    private final WorldContext context;
    private final WorldRules rules;
    private final Players players;
    private final PlayerRecords records;
    private final BooleanSupplier overloaded;

    // Both those in the world and those whose records are being read.
    private final Map<String, Client> clientsByName = new HashMap<>();
    private final Map<Client, String> names = new HashMap<>();

    private final Queue<Runnable> atDoor = new ArrayDeque<>();
    private int admissionsLeft = ADMISSIONS_PER_TICK;
    private boolean closed;

    Logins(WorldContext context, WorldRules rules, Players players, PlayerRecords records, BooleanSupplier overloaded) {
        this.context = context;
        this.rules = rules;
        this.players = players;
        this.records = records;
        this.overloaded = overloaded;
    }

    void arrive(Client client, Arrival arrival) {
        boolean replaces = drop(arrival.name(), REPLACED, "the same name logged in again");
        if (closed) {
            context.outbox().disconnect(client, SERVER_STOPPING, "the server is stopping");
        } else if (replaces ? !records.hasRoom() : overloaded.getAsBoolean()) {
            context.outbox().disconnect(client, OVERLOADED, "the server is short of memory");
        } else {
            clientsByName.put(arrival.name(), client);
            names.put(client, arrival.name());
            records.read(arrival.name(), record -> {
                atDoor.add(() -> admit(client, arrival, record));
                admitWaiting();
            });
        }
    }

    /** Lets the next of a rush in. A longer queue moves faster, so that it is over within a few seconds. */
    void tick() {
        admissionsLeft = Math.max(ADMISSIONS_PER_TICK, atDoor.size() / Protocol.TICKS_PER_SECOND);
        admitWaiting();
    }

    private void admitWaiting() {
        for (; admissionsLeft > 0 && !atDoor.isEmpty(); admissionsLeft--) {
            atDoor.remove().run();
        }
    }

    private void leave(Client client) {
        String name = names.remove(client);
        if (name != null) {
            clientsByName.remove(name);
            players.remove(client);
        }
    }

    /** Returns whether anybody had the name. */
    boolean drop(String name, Disconnect.Reason reason, String detail) {
        Client client = clientsByName.get(name);
        if (client != null) {
            leave(client);
            context.outbox().disconnect(client, reason, detail);
        }
        return client != null;
    }

    /** Sends a player to another world, or to another place in this one. Returns whether they were here. */
    boolean send(String name, Destination destination) {
        Client client = clientsByName.get(name);
        Player player = client == null ? null : players.of(client);
        if (player == null) {
            return false;
        }
        Arrival arrival = new Arrival(name, player.arrival.scopes(), player.wantedViewDistance, destination.position());
        if (destination.world().equals(context.config().name())) {
            players.place(player, start(arrival, Position.standingIn(rules.spawn())));
        } else {
            leave(player.client);
            context.outbox().tell(player.client, () -> player.client.sentAway(destination, arrival));
        }
        return true;
    }

    /** Lets go of whoever has this name, and runs a task once their record is on disk. */
    void release(String name, Runnable then) {
        Client client = clientsByName.get(name);
        if (client != null) {
            leave(client);
        }
        records.whenSaved(name, then);
    }

    /** Takes everybody out of the world. They stay connected, to hear how their last edits ended. */
    void close() {
        closed = true;
        List.copyOf(clientsByName.values()).forEach(this::leave);
    }

    private void admit(Client client, Arrival arrival, Read<StoredPlayer> record) {
        if (!names.containsKey(client)) {
            return;
        }
        if (record instanceof Read.Found<StoredPlayer> found) {
            Player player = players.add(
                    client,
                    arrival,
                    start(arrival, lastPosition(found.value())),
                    found.value().getDataList());
            records.joined(player, found.value().getVersion());
            players.greet(player);
        } else if (record instanceof Read.Failed<StoredPlayer>) {
            context.metrics().storageErrors.increment();
            drop(arrival.name(), OVERLOADED, "the server cannot read its storage");
        } else {
            Player player = players.add(client, arrival, start(arrival, Position.standingIn(rules.spawn())), List.of());
            if (record instanceof Read.Corrupt<StoredPlayer> corrupt) {
                context.metrics().storageErrors.increment();
                LOG.error("The record of player {} is damaged: {}. Run `loam check`.", player.name(), corrupt.cause());
            } else {
                records.joined(player, 0);
            }
            players.greet(player);
        }
    }

    private Position lastPosition(StoredPlayer record) {
        boolean wasHere = record.getWorld().equals(context.config().name()) && record.hasPose();
        return wasHere ? Position.from(record.getPose()) : Position.standingIn(rules.spawn());
    }

    private Position start(Arrival arrival, Position usual) {
        Position asked = arrival.start();
        if (asked != null && rules.canStandAt(asked)) {
            return asked;
        }
        return rules.canStandAt(usual) ? usual : Position.standingIn(rules.spawn());
    }
}
