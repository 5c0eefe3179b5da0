package dev.loam.client;

import dev.loam.protocol.Position;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.admin.Hosts;
import dev.loam.protocol.admin.PinnedTrust;
import dev.loam.protocol.v1.Login;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** How to connect: a builder, for one thread, that starts at {@link WorldClient#to}. It may be used again. */
public final class ClientOptions implements Cloneable {
    String host;
    int port;
    Login.Builder login = Login.newBuilder().setProtocolVersion(Protocol.VERSION);

    @Nullable
    SslContext tls;

    @Nullable
    EventLoopGroup loops;

    @Nullable
    ChunkCache cache;

    ClientListener listener = new ClientListener() {};
    Duration loginTimeout = Duration.ofSeconds(30);
    Duration reconnectTime = Duration.ofSeconds(30);
    boolean keepsVoxels = true;
    boolean tracksPlayers = true;
    boolean manualFlush;
    boolean webSocket;
    private boolean plain;
    private @Nullable Supplier<String> tokens;

    ClientOptions(String host, int port) {
        if (port < 0 || port > 0xFFFF) {
            throw new IllegalArgumentException("there is no port " + port);
        }
        this.host = host;
        this.port = port;
    }

    public ClientOptions token(String token) {
        login.setToken(token);
        tokens = null;
        return this;
    }

    /** Asks for a token before each login, so that a long session can reconnect. The supplier must not block. */
    public ClientOptions tokens(Supplier<String> fresh) {
        tokens = fresh;
        return this;
    }

    /** The player's name, for a server in open mode. */
    public ClientOptions name(String name) {
        login.setName(name);
        return this;
    }

    public ClientOptions world(String world) {
        login.setWorld(world);
        return this;
    }

    /** Asks for a shorter view than the server's. */
    public ClientOptions viewDistance(int blocks) {
        login.setViewDistance(blocks);
        return this;
    }

    /** Asks for far terrain out to this many blocks, or as far as the server allows. 0, the default, means none. */
    public ClientOptions horizon(int blocks) {
        login.setHorizon(blocks);
        return this;
    }

    /** Starts here, not where the player left. It needs the teleport scope. */
    public ClientOptions start(Position start) {
        login.setStart(start.toWire());
        return this;
    }

    /** Uses TLS, and accepts only the certificate with this SHA-256 fingerprint. */
    public ClientOptions pinnedTls(String fingerprint) {
        return tls(SslContextBuilder.forClient()
                .trustManager(new PinnedTrust(fingerprint))
                .endpointIdentificationAlgorithm(null));
    }

    /** Uses TLS, and accepts a certificate for the host from an authority that the JVM trusts. */
    public ClientOptions trustedTls() {
        return tls(SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS"));
    }

    /** Speaks WebSocket, so the port must be the server's {@code network.websocket_port}. */
    public ClientOptions webSocket() {
        webSocket = true;
        return this;
    }

    /** Lets the token go without TLS to a host that is not loopback, for a network that is trusted. */
    public ClientOptions plain() {
        plain = true;
        return this;
    }

    /** Runs on these loops, which must come from {@code Transport.newLoops}, and not on a thread of its own. */
    public ClientOptions loops(EventLoopGroup shared) {
        loops = shared;
        return this;
    }

    public ClientOptions listener(ClientListener events) {
        listener = events;
        return this;
    }

    /** The time from connecting to the server's welcome; 30 seconds unless set. */
    public ClientOptions loginTimeout(Duration timeout) {
        loginTimeout = timeout;
        return this;
    }

    /** How long a player who has lost their connection looks for another server; 30 seconds unless set. Zero is not at all. */
    public ClientOptions reconnectFor(Duration time) {
        reconnectTime = time;
        return this;
    }

    /** If false, the client knows which chunks it holds and their revisions, and skips their voxels unread. */
    public ClientOptions keepVoxels(boolean keep) {
        keepsVoxels = keep;
        return this;
    }

    /** Keeps chunks there, and downloads only those that it lacks. The caller closes the cache. */
    public ClientOptions cache(ChunkCache kept) {
        cache = kept;
        login.setKeepsChunks(true);
        return this;
    }

    /** If false, news of other players is skipped unread. */
    public ClientOptions trackPlayers(boolean track) {
        tracksPlayers = track;
        return this;
    }

    /** Keeps neither voxels nor players, so that thousands of clients fit in one process. */
    public ClientOptions light() {
        return keepVoxels(false).trackPlayers(false);
    }

    /** Holds messages until {@link WorldClient#flush}, which the caller must then call on every tick. */
    public ClientOptions manualFlush() {
        manualFlush = true;
        return this;
    }

    /** Completes on the server's welcome, or fails with a {@link DisconnectedException}. */
    public CompletableFuture<WorldClient> connect() {
        return new WorldClient(this).loggedIn();
    }

    /** A copy, for one login at this address. */
    ClientOptions at(String otherHost, int otherPort) {
        try {
            ClientOptions copy = (ClientOptions) clone();
            copy.host = otherHost;
            copy.port = otherPort;
            copy.login = login.clone();
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    ClientOptions withFreshToken() {
        if (tokens != null) {
            login.setToken(tokens.get());
        }
        return this;
    }

    boolean wouldExposeToken() {
        return tls == null && !plain && !login.getToken().isEmpty() && !Hosts.isLoopback(host);
    }

    private ClientOptions tls(SslContextBuilder context) {
        try {
            tls = context.build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }
}
