package dev.loam.server.net;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.Client;
import dev.loam.server.world.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Which world has each player's record. A world gets it only once the last one has let go of the player and saved, so
 * nobody is in two worlds and no record has two writers. Thread-safe; calls on worlds are made under its lock, which
 * keeps them in order, and never wait.
 */
final class Whereabouts {
    private final int maxPlayers;
    private final Map<String, Seat> seats = new HashMap<>();
    private int players;

    private record Claim(Client client, Arrival arrival, World world) {}

    /** It lasts from a player's entering until their record is on disk after they have left. */
    private static final class Seat {
        World owner;

        @Nullable
        Claim claim;

        /** While this is set, the owner has been asked to let go, and any claim waits for that. */
        @Nullable
        CompletableFuture<?> release;

        Seat(World owner) {
            this.owner = owner;
        }

        boolean isClaimedBy(Client client) {
            return claim != null && claim.client.equals(client);
        }
    }

    Whereabouts(int maxPlayers) {
        this.maxPlayers = maxPlayers;
    }

    /** The world that the player is in or on the way to, unless the store knows best. */
    synchronized Optional<World> worldOf(String name) {
        return Optional.ofNullable(seats.get(name)).map(seat -> seat.claim == null ? seat.owner : seat.claim.world);
    }

    /** Takes a client to a world, in place of any other of the same name. The client hears a Welcome, or why not. */
    synchronized void enter(Client client, Arrival arrival, World world) {
        Seat seat = seats.get(arrival.name());
        Claim earlier = seat == null ? null : seat.claim;
        if (earlier == null && players >= maxPlayers) {
            disconnect(client, Disconnect.Reason.SERVER_FULL, "the server has its " + maxPlayers + " players");
            return;
        }
        if (earlier == null) {
            players++;
        } else if (!earlier.client.equals(client)) {
            disconnect(earlier.client, Disconnect.Reason.REPLACED, "the same name logged in again");
        }
        seat = seats.computeIfAbsent(arrival.name(), name -> new Seat(world));
        seat.claim = new Claim(client, arrival, world);
        if (seat.owner == world) {
            seat.release = null;
            world.join(client, arrival);
        } else {
            release(arrival.name(), seat);
        }
    }

    synchronized void leave(Client client, String name) {
        Seat seat = seats.get(name);
        if (seat != null && seat.isClaimedBy(client)) {
            seat.claim = null;
            players--;
            release(name, seat);
        }
    }

    /** Whether this client is the latest of its name. */
    synchronized boolean isCurrent(Client client, String name) {
        Seat seat = seats.get(name);
        return seat != null && seat.isClaimedBy(client);
    }

    private void release(String name, Seat seat) {
        if (seat.release == null) {
            CompletableFuture<?> release = seat.owner.release(name);
            seat.release = release;
            var unused = release.thenRun(() -> released(name, seat, release));
        }
    }

    private synchronized void released(String name, Seat seat, CompletableFuture<?> release) {
        if (release != seat.release) {
            return;
        }
        seat.release = null;
        if (seat.claim == null) {
            seats.remove(name);
        } else {
            seat.owner = seat.claim.world;
            seat.owner.join(seat.claim.client, seat.claim.arrival);
        }
    }

    private static void disconnect(Client client, Disconnect.Reason reason, String detail) {
        client.audience().deliver(List.of(() -> client.disconnect(reason, detail)));
    }
}
