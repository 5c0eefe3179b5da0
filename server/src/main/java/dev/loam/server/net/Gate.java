package dev.loam.server.net;

import static dev.loam.protocol.v1.Disconnect.Reason.BAD_TOKEN;
import static dev.loam.protocol.v1.Disconnect.Reason.BANNED;
import static dev.loam.protocol.v1.Disconnect.Reason.OVERLOADED;
import static dev.loam.protocol.v1.Disconnect.Reason.UNKNOWN_WORLD;
import static dev.loam.protocol.v1.Disconnect.Reason.UNSUPPORTED_VERSION;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.protocol.v1.Login;
import dev.loam.server.auth.AuthException;
import dev.loam.server.auth.Authenticator;
import dev.loam.server.auth.Identity;
import dev.loam.server.storage.BanList;
import dev.loam.server.world.Arrival;
import dev.loam.server.world.World;
import io.netty.util.concurrent.DefaultThreadFactory;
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
    private final World world;
    private final ExecutorService thread;

    sealed interface Verdict {}

    record Admitted(World world, Arrival arrival) implements Verdict {}

    record Refused(Disconnect.Reason reason, String detail) implements Verdict {}

    public Gate(Authenticator authenticator, BanList bans, World world, int maxPendingLogins) {
        this.authenticator = authenticator;
        this.bans = bans;
        this.world = world;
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
        String worldName = login.getWorld().isEmpty() ? Protocol.DEFAULT_WORLD : login.getWorld();
        if (!worldName.equals(world.name())) {
            return new Refused(UNKNOWN_WORLD, "this server has no world of that name");
        }
        Optional<Refused> banned = checkBan(identity.name());
        return banned.isPresent()
                ? banned.get()
                : new Admitted(world, new Arrival(identity.name(), identity.scopes(), login.getViewDistance(), start));
    }

    private static CompletableFuture<Verdict> refuse(Disconnect.Reason reason, String detail) {
        return CompletableFuture.completedFuture(new Refused(reason, detail));
    }
}
