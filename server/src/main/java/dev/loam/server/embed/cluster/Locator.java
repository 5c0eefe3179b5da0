package dev.loam.server.embed.cluster;

import static java.util.Objects.requireNonNull;

import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Servers;
import dev.loam.server.net.Directory;
import dev.loam.server.ops.ApiException;
import dev.loam.server.ops.Peers;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.postgres.Database;
import dev.loam.server.storage.postgres.Seats;
import dev.loam.server.world.Destination;
import dev.loam.server.world.World;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers where worlds and players are, for logins and for the admin API. Thread-safe. */
final class Locator implements Directory, Peers {
    static final String REQUEST = "request";

    /** Shorter than a client waits in silence. */
    private static final Duration LOGIN_PATIENCE = Duration.ofSeconds(4);

    /** Long enough for a takeover. */
    private static final Duration ADMIN_PATIENCE = Duration.ofSeconds(15);

    private final UUID self;
    private final List<String> ownWorlds;
    private final Database database;
    private final BanList bans;
    private final Keeper keeper;
    private final Seating seating;
    private final Post post;
    private final Waits waits;

    Locator(
            UUID self,
            List<String> ownWorlds,
            Database database,
            BanList bans,
            Keeper keeper,
            Seating seating,
            Post post,
            Waits waits) {
        this.self = self;
        this.ownWorlds = ownWorlds;
        this.database = database;
        this.bans = bans;
        this.keeper = keeper;
        this.seating = seating;
        this.post = post;
        this.waits = waits;
    }

    @Override
    public Set<String> worldNames() {
        Set<String> names = keeper.roster().worldNames();
        return names.containsAll(ownWorlds) ? names : Set.copyOf(ownWorlds);
    }

    @Override
    public CompletableFuture<Place> find(String world) {
        return waits.until(LOGIN_PATIENCE, () -> placeOf(world, keeper.roster()))
                .thenApply(place -> place.orElseGet(() -> unowned(world)));
    }

    @Override
    public @Nullable World local(String world) {
        return keeper.running(world);
    }

    @Override
    public Servers alternatives() {
        return keeper.roster().othersThan(self);
    }

    @Override
    public boolean isOwnOrigin(String origin) {
        return keeper.roster().origins().contains(origin);
    }

    @Override
    public Optional<String> recall(String player) throws StorageException {
        bans.refresh(player);
        return seating.elsewhere(player).map(Seats.Seat::world);
    }

    @Override
    public CompletableFuture<Void> seat(String player, World world) {
        return seating.seat(player, world);
    }

    @Override
    public CompletableFuture<Void> unseat(String player, @Nullable Destination destination) {
        return seating.unseat(player, destination);
    }

    @Override
    public @Nullable Peer ownerOf(String world) {
        record Sighting(Place place, Roster roster) {}
        Sighting found = waits.until(ADMIN_PATIENCE, () -> {
                    Roster roster = keeper.roster();
                    return placeOf(world, roster).map(place -> new Sighting(place, roster));
                })
                .join()
                .orElseGet(() -> new Sighting(unowned(world), Roster.EMPTY));
        if (found.place instanceof Nowhere nowhere) {
            throw ApiException.unavailable(nowhere.detail());
        }
        return found.place instanceof There ? peer(requireNonNull(found.roster.holderOf(world))) : null;
    }

    @Override
    public @Nullable Peer hostOf(String player) throws StorageException {
        return seating.elsewhere(player)
                .map(seat -> keeper.roster().servers().get(seat.server()))
                .map(this::peer)
                .orElse(null);
    }

    @Override
    public String id() {
        return self.toString();
    }

    @Override
    public @Nullable Peer withId(String id) {
        return answering()
                .filter(server -> server.id().toString().equals(id))
                .map(this::peer)
                .findAny()
                .orElse(null);
    }

    @Override
    public List<Peer> others() {
        return answering().map(this::peer).toList();
    }

    private Stream<Roster.Server> answering() {
        return keeper.roster().servers().values().stream()
                .filter(server -> !server.id().equals(self)
                        && server.isResponsive()
                        && server.profile().stance() != Profile.Stance.COMMAND);
    }

    private Peer peer(Roster.Server server) {
        return (request, timeout) -> post.ask(server, REQUEST, request, timeout);
    }

    /** Empty while the world is changing hands. */
    private Optional<Place> placeOf(String world, Roster roster) {
        World here = keeper.running(world);
        Roster.Server holder = roster.holderOf(world);
        boolean mine = holder != null && holder.id().equals(self);
        if (here != null && holder != null && mine) {
            return Optional.of(new Here(here, holder.profile().address().toWire()));
        }
        if (database.absence() != null) {
            return Optional.of(new Nowhere(Disconnect.Reason.OVERLOADED, "the server cannot reach its storage"));
        }
        if (holder == null) {
            return keeper.stance() == Profile.Stance.LEAVING
                    ? Optional.of(new Nowhere(Disconnect.Reason.SERVER_STOPPING, "the server is stopping"))
                    : Optional.empty();
        }
        if (holder.profile().stance() == Profile.Stance.COMMAND) {
            return Optional.of(
                    new Nowhere(Disconnect.Reason.OVERLOADED, "a command is working on world '" + world + "'"));
        }
        return mine || !holder.isResponsive()
                ? Optional.empty()
                : Optional.of(new There(holder.profile().address().toWire()));
    }

    private static Place unowned(String world) {
        return new Nowhere(Disconnect.Reason.OVERLOADED, "no server runs world '" + world + "' just now");
    }
}
