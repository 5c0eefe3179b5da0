package dev.loam.server.net;

import static java.util.Objects.requireNonNull;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.protocol.v1.Servers;
import dev.loam.server.storage.BanList;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.Client;
import dev.loam.server.world.Destination;
import dev.loam.server.world.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which world has each player's record. A world gets it only once the last one has let go of the player and saved, and
 * the {@link Directory} has seated them, so nobody is in two worlds and no record has two writers. Thread-safe; calls on
 * worlds are made under its lock, which keeps them in order, and never wait.
 */
public final class Whereabouts {
    private final Directory directory;
    private final BanList bans;
    private final int maxPlayers;
    private final Map<String, Seat> seats = new HashMap<>();
    private int players;

    /** A client, and how to send it after a world that is not here. Any thread may do that. */
    record Guest(Client client, Consumer<String> redirect) {}

    /** What a guest is waiting for, or has. */
    private sealed interface Aim {}

    private record Enter(World world, Arrival arrival) implements Aim {}

    private record Emigrate(Destination destination) implements Aim {}

    /** It lasts from a player's entering until their record is on disk after they have left. */
    private static final class Seat {
        final String name;

        @Nullable
        Guest guest;

        /** Null with no guest, or with one who has been told to go elsewhere. */
        @Nullable
        Aim aim;

        /** The world that has the record, or is being given it. */
        @Nullable
        World owner;

        /** Whatever else is wanted waits for this. */
        @Nullable
        CompletableFuture<?> step;

        boolean releasing;

        Seat(String name) {
            this.name = name;
        }

        boolean isClaimedBy(Client client) {
            return guest != null && guest.client.equals(client);
        }
    }

    Whereabouts(Directory directory, BanList bans, int maxPlayers) {
        this.directory = directory;
        this.bans = bans;
        this.maxPlayers = maxPlayers;
    }

    /** Drops whoever has this name, since they have logged in at another server. */
    public synchronized void evict(String name) {
        Seat seat = seats.get(name);
        if (seat != null && seat.guest != null) {
            disconnect(seat.guest, Disconnect.Reason.REPLACED, "the same name logged in again");
        }
    }

    /** Sends a world's players after it. It must have stopped, and be unable ever to write again. */
    public synchronized void worldGone(World world) {
        for (Seat seat : List.copyOf(seats.values())) {
            if (seat.owner == world) {
                seat.owner = null;
                cancelRelease(seat);
            }
            if (seat.aim instanceof Enter enter && enter.world == world) {
                redirect(seat, world.name());
            }
            if (seat.owner == null) {
                advance(seat);
            }
        }
    }

    public synchronized void tellAll(Servers others) {
        ServerMessage message = ServerMessage.newBuilder().setServers(others).build();
        for (Seat seat : seats.values()) {
            if (seat.guest != null) {
                Client client = seat.guest.client;
                client.audience().deliver(List.of(() -> client.send(message)));
            }
        }
    }

    /** The world that the player is in or on the way to, unless the store knows best. */
    synchronized Optional<String> worldOf(String name) {
        Seat seat = seats.get(name);
        return seat == null
                ? Optional.empty()
                : Optional.ofNullable(seat.aim instanceof Enter enter ? enter.world : seat.owner)
                        .map(World::name);
    }

    /** Takes a client to a world, in place of any other of the same name. The client hears a Welcome, or why not. */
    synchronized void enter(Guest guest, Arrival arrival, World world) {
        Seat seat = seats.get(arrival.name());
        Guest earlier = seat == null ? null : seat.guest;
        if (earlier == null && players >= maxPlayers) {
            disconnect(guest, Disconnect.Reason.SERVER_FULL, "the server has its " + maxPlayers + " players");
            return;
        }
        if (earlier == null) {
            players++;
        } else if (!earlier.client.equals(guest.client)) {
            disconnect(earlier, Disconnect.Reason.REPLACED, "the same name logged in again");
        }
        seat = seats.computeIfAbsent(arrival.name(), Seat::new);
        seat.guest = guest;
        seat.aim = new Enter(world, arrival);
        if (seat.owner == world) {
            cancelRelease(seat);
        }
        advance(seat);
    }

    /** Hands the client's record to a world that does not run here, and then redirects the client. */
    synchronized void emigrate(Client client, String name, Destination destination) {
        Seat seat = seats.get(name);
        if (seat != null && seat.isClaimedBy(client)) {
            seat.aim = new Emigrate(destination);
            advance(seat);
        }
    }

    synchronized void leave(Client client, String name) {
        Seat seat = seats.get(name);
        if (seat != null && seat.isClaimedBy(client)) {
            seat.guest = null;
            seat.aim = null;
            players--;
            advance(seat);
        }
    }

    /** Whether this client is the latest of its name. */
    synchronized boolean isCurrent(Client client, String name) {
        Seat seat = seats.get(name);
        return seat != null && seat.isClaimedBy(client);
    }

    /** Takes the next step toward a seat's aim. */
    private void advance(Seat seat) {
        if (seat.step != null) {
            return;
        }
        World owner = seat.owner;
        if (seat.aim instanceof Enter enter && enter.world == owner) {
            join(seat, enter);
        } else if (owner != null) {
            seat.releasing = true;
            await(seat, owner.release(seat.name), failure -> {
                seat.owner = null;
                advance(seat);
            });
        } else if (seat.aim instanceof Enter enter) {
            take(seat, enter);
        } else {
            giveUp(seat);
        }
    }

    private void join(Seat seat, Enter enter) {
        Guest guest = requireNonNull(seat.guest);
        enter.world.join(guest.client, enter.arrival);
        // A ban made while the player was in no world found nobody to drop.
        bans.reasonFor(seat.name).ifPresent(reason -> disconnect(guest, Disconnect.Reason.BANNED, reason));
    }

    private void take(Seat seat, Enter enter) {
        seat.owner = enter.world;
        await(seat, directory.seat(seat.name, enter.world), failure -> {
            if (failure != null) {
                seat.owner = null;
                if (enter.equals(seat.aim)) {
                    refuse(seat, failure);
                }
            }
            advance(seat);
        });
    }

    private void giveUp(Seat seat) {
        Aim aim = seat.aim;
        Destination destination = aim instanceof Emigrate emigrate ? emigrate.destination : null;
        await(seat, directory.unseat(seat.name, destination), failure -> {
            if (!Objects.equals(aim, seat.aim)) {
                advance(seat);
            } else if (seat.guest == null) {
                seats.remove(seat.name);
            } else if (failure != null) {
                refuse(seat, failure);
            } else if (destination != null) {
                redirect(seat, destination.world());
            }
        });
    }

    private void await(Seat seat, CompletableFuture<?> step, Consumer<@Nullable Throwable> then) {
        seat.step = step;
        var unused = step.whenComplete((result, failure) -> {
            synchronized (this) {
                if (seat.step == step) {
                    seat.step = null;
                    seat.releasing = false;
                    then.accept(failure);
                }
            }
        });
    }

    private static void cancelRelease(Seat seat) {
        if (seat.releasing) {
            seat.releasing = false;
            seat.step = null;
        }
    }

    private static void redirect(Seat seat, String world) {
        seat.aim = null;
        requireNonNull(seat.guest).redirect.accept(world);
    }

    private static void refuse(Seat seat, Throwable failure) {
        seat.aim = null;
        disconnect(requireNonNull(seat.guest), Disconnect.Reason.OVERLOADED, String.valueOf(failure.getMessage()));
    }

    private static void disconnect(Guest guest, Disconnect.Reason reason, String detail) {
        guest.client.audience().deliver(List.of(() -> guest.client.disconnect(reason, detail)));
    }
}
