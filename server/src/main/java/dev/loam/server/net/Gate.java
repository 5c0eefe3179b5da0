package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.BAD_TOKEN;
import static dev.loam.protocol.v1.Disconnect.Reason.BANNED;
import static dev.loam.protocol.v1.Disconnect.Reason.OVERLOADED;
import static dev.loam.protocol.v1.Disconnect.Reason.UNKNOWN_WORLD;
import static dev.loam.protocol.v1.Disconnect.Reason.UNSUPPORTED_VERSION;
import static java.util.Objects.requireNonNull;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Endpoint;
import dev.loam.protocol.v1.Login;
import dev.loam.protocol.v1.Redirect;
import dev.loam.server.auth.AuthException;
import dev.loam.server.auth.Authenticator;
import dev.loam.server.auth.Identity;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.Read;
import dev.loam.server.storage.StorageException;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.World;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Judges logins, on a thread of its own: a public-key signature takes long enough to be felt by those playing. */
public final class Gate implements AutoCloseable {
    private final Authenticator authenticator;
    private final BanList bans;
    private final Directory directory;
    private final WorldRecords records;
    private final Whereabouts whereabouts;
    private final ExecutorService thread;

    sealed interface Verdict {}

    record Admitted(World world, Arrival arrival) implements Verdict {}

    record Redirected(Redirect redirect) implements Verdict {}

    record Refused(Disconnect.Reason reason, String detail) implements Verdict {}

    /** Players' records belong to the server, so the records of any world will do. */
    public Gate(
            Authenticator authenticator,
            BanList bans,
            Directory directory,
            WorldRecords records,
            int maxPlayers,
            int maxPendingLogins) {
        this.authenticator = authenticator;
        this.bans = bans;
        this.directory = directory;
        this.records = records;
        whereabouts = new Whereabouts(directory, bans, maxPlayers);
        thread = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(maxPendingLogins),
                new DefaultThreadFactory("loam-login", true));
    }

    /** Throws {@link dev.loam.protocol.ProtocolException} for a malformed start. */
    @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed.
    CompletableFuture<Verdict> judge(Login login) {
        if (login.getProtocolVersion() != Protocol.VERSION) {
            return refuse(UNSUPPORTED_VERSION, "this server speaks version " + Protocol.VERSION + " of the protocol");
        }
        Position start = login.hasStart() ? Position.from(login.getStart()) : null;
        try {
            CompletableFuture<CompletableFuture<Verdict>> judged =
                    CompletableFuture.supplyAsync(() -> judge(login, start), thread);
            return judged.thenCompose(verdict -> verdict);
        } catch (RejectedExecutionException e) {
            return refuse(OVERLOADED, "too many logins are waiting");
        }
    }

    public Whereabouts whereabouts() {
        return whereabouts;
    }

    Directory directory() {
        return directory;
    }

    /** For a player whose world is not here: a redirect, or a refusal. One who has played gets a token for the way. */
    Verdict sendAfter(Directory.Place place, String world, Arrival arrival, boolean hasPlayed) {
        return awayTo(place, world, hasPlayed ? authenticator.pass(arrival.name(), arrival.scopes()) : "");
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private CompletableFuture<Verdict> judge(Login login, @Nullable Position start) {
        Identity identity;
        String last;
        try {
            identity = authenticator.authenticate(login);
            last = lastWorld(identity.name());
        } catch (AuthException e) {
            return refuse(BAD_TOKEN, String.valueOf(e.getMessage()));
        } catch (StorageException e) {
            return refuse(OVERLOADED, "the server cannot read its storage");
        }
        Optional<String> ban = bans.reasonFor(identity.name());
        if (ban.isPresent()) {
            return refuse(BANNED, ban.get());
        }
        String world = login.getWorld().isEmpty() ? last : login.getWorld();
        boolean mayTeleport = identity.scopes().contains(Scope.TELEPORT);
        if (!directory.worldNames().contains(world)) {
            return refuse(UNKNOWN_WORLD, "this server has no world of that name");
        }
        if (!world.equals(last) && !mayTeleport) {
            return refuse(UNKNOWN_WORLD, "changing worlds at login needs the teleport scope");
        }
        Arrival arrival =
                new Arrival(identity.name(), identity.scopes(), login.getViewDistance(), mayTeleport ? start : null);
        return directory
                .find(world)
                .thenApply(place -> place instanceof Directory.Here here
                        ? new Admitted(here.world(), arrival)
                        : awayTo(place, world, ""));
    }

    /** Whoever is new, or was in a world that no longer runs, goes to the default. */
    private String lastWorld(String name) throws StorageException {
        Optional<String> elsewhere = directory.recall(name);
        Set<String> worlds = directory.worldNames();
        if (worlds.size() == 1) {
            return Protocol.DEFAULT_WORLD;
        }
        String world = elsewhere.or(() -> whereabouts.worldOf(name)).orElse(null);
        if (world == null) {
            Read<StoredPlayer> read = records.readPlayer(name);
            if (read instanceof Read.Failed<StoredPlayer> failed) {
                throw new StorageException(failed.cause());
            }
            world = read instanceof Read.Found<StoredPlayer> found
                    ? found.value().getWorld()
                    : "";
        }
        return worlds.contains(world) ? world : Protocol.DEFAULT_WORLD;
    }

    /** A world may have come back to this server, and is then reached by a new connection like any other. */
    private static Verdict awayTo(Directory.Place place, String world, String token) {
        if (place instanceof Directory.Nowhere nowhere) {
            return new Refused(nowhere.reason(), nowhere.detail());
        }
        Endpoint server = place instanceof Directory.There there ? there.server() : ((Directory.Here) place).server();
        return new Redirected(Redirect.newBuilder()
                .setTo(requireNonNull(server))
                .setWorld(world)
                .setToken(token)
                .build());
    }

    private static CompletableFuture<Verdict> refuse(Disconnect.Reason reason, String detail) {
        return CompletableFuture.completedFuture(new Refused(reason, detail));
    }
}
