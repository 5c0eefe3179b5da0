package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.BAD_TOKEN;
import static dev.loam.protocol.v1.Disconnect.Reason.BANNED;
import static dev.loam.protocol.v1.Disconnect.Reason.OVERLOADED;
import static dev.loam.protocol.v1.Disconnect.Reason.UNKNOWN_WORLD;
import static dev.loam.protocol.v1.Disconnect.Reason.UNSUPPORTED_VERSION;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.Scope;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Login;
import dev.loam.server.auth.AuthException;
import dev.loam.server.auth.Authenticator;
import dev.loam.server.auth.Identity;
import dev.loam.server.storage.BanList;
import dev.loam.server.storage.Read;
import dev.loam.server.storage.WorldRecords;
import dev.loam.server.storage.format.StoredPlayer;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.World;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
    private final Map<String, World> worlds;
    private final WorldRecords records;
    private final Whereabouts whereabouts;
    private final ExecutorService thread;

    sealed interface Verdict {}

    record Admitted(World world, Arrival arrival) implements Verdict {}

    record Refused(Disconnect.Reason reason, String detail) implements Verdict {}

    /** Players' records belong to the server, so the records of any world will do. */
    public Gate(
            Authenticator authenticator,
            BanList bans,
            Map<String, World> worlds,
            WorldRecords records,
            int maxPlayers,
            int maxPendingLogins) {
        this.authenticator = authenticator;
        this.bans = bans;
        this.worlds = worlds;
        this.records = records;
        whereabouts = new Whereabouts(maxPlayers);
        thread = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(maxPendingLogins),
                new DefaultThreadFactory("loam-login", true));
    }

    /** Throws {@link dev.loam.protocol.ProtocolException} for a malformed start. */
    CompletableFuture<Verdict> judge(Login login) {
        if (login.getProtocolVersion() != Protocol.VERSION) {
            return refuse(UNSUPPORTED_VERSION, "this server speaks version " + Protocol.VERSION + " of the protocol");
        }
        Position start = login.hasStart() ? Position.from(login.getStart()) : null;
        try {
            return CompletableFuture.supplyAsync(() -> judge(login, start), thread);
        } catch (RejectedExecutionException e) {
            return refuse(OVERLOADED, "too many logins are waiting");
        }
    }

    Whereabouts whereabouts() {
        return whereabouts;
    }

    @Nullable
    World world(String name) {
        return worlds.get(name);
    }

    Optional<Refused> checkBan(String name) {
        return bans.reasonFor(name).map(reason -> new Refused(BANNED, reason));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private Verdict judge(Login login, @Nullable Position start) {
        Identity identity;
        try {
            identity = authenticator.authenticate(login);
        } catch (AuthException e) {
            return new Refused(BAD_TOKEN, String.valueOf(e.getMessage()));
        }
        Optional<Refused> banned = checkBan(identity.name());
        if (banned.isPresent()) {
            return banned.get();
        }
        Optional<World> last = lastWorld(identity.name());
        if (last.isEmpty()) {
            return new Refused(OVERLOADED, "the server cannot read its storage");
        }
        World world = login.getWorld().isEmpty() ? last.get() : worlds.get(login.getWorld());
        boolean mayTeleport = identity.scopes().contains(Scope.TELEPORT);
        if (world == null) {
            return new Refused(UNKNOWN_WORLD, "this server has no world of that name");
        }
        if (world != last.get() && !mayTeleport) {
            return new Refused(UNKNOWN_WORLD, "changing worlds at login needs the teleport scope");
        }
        return new Admitted(
                world,
                new Arrival(identity.name(), identity.scopes(), login.getViewDistance(), mayTeleport ? start : null));
    }

    /** Empty if the store cannot say. Whoever is new, or was in a world that no longer runs, goes to the default. */
    private Optional<World> lastWorld(String name) {
        World main = Objects.requireNonNull(worlds.get(Protocol.DEFAULT_WORLD));
        if (worlds.size() == 1) {
            return Optional.of(main);
        }
        return whereabouts.worldOf(name).or(() -> {
            Read<StoredPlayer> read = records.readPlayer(name);
            if (read instanceof Read.Found<StoredPlayer> found) {
                return Optional.of(worlds.getOrDefault(found.value().getWorld(), main));
            }
            return read instanceof Read.Failed<StoredPlayer> ? Optional.empty() : Optional.of(main);
        });
    }

    private static CompletableFuture<Verdict> refuse(Disconnect.Reason reason, String detail) {
        return CompletableFuture.completedFuture(new Refused(reason, detail));
    }
}
