package dev.loam.sim;

import dev.loam.client.ChunkCache;
import dev.loam.client.ClientOptions;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.v1.Welcome;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The server under test: where it listens, and tokens to enter it. Owned by the main thread. */
final class Target {
    private static final int NAMES_PER_CALL = 1000;
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    /** Far above the terrain, so that the scout's visit loads none. */
    private static final BlockPos SKY = new BlockPos(0, 1 << 20, 0);

    record TokenRequest(List<String> names, List<String> scopes, long ttlSeconds) {}

    record Tokens(@Nullable List<String> tokens) {}

    private final AdminClient admin;
    private final ClientOptions login;
    private final long ttlSeconds;

    Target(Options options, @Nullable ChunkCache cache) throws IOException {
        admin = options.server.connect().withTimeout(TIMEOUT);
        // A bot that loses its server in a cluster logs in again with the same token, however late in the run.
        ttlSeconds = (long) (options.runSeconds() + 2 * options.graceSeconds)
                + Duration.ofMinutes(10).toSeconds();
        ServerInfo info = admin.serverInfo();
        login = WorldClient.to(info.gameHost(), options.webSocket ? info.websocketPort() : info.gamePort())
                .world(options.world);
        if (options.webSocket) {
            login.webSocket();
        }
        if (cache != null) {
            login.cache(cache);
        }
        if (info.gameTls() && info.fingerprint() != null) {
            login.pinnedTls(info.fingerprint());
        } else if (info.gameTls()) {
            login.trustedTls();
        } else {
            login.plain(); // The operator has turned TLS off, and these tokens last little longer than the run.
        }
    }

    List<String> tokens(List<String> names) throws IOException {
        List<String> scopes = Arrays.stream(Scope.values()).map(Scope::wireName).toList();
        List<String> tokens = new ArrayList<>();
        while (tokens.size() < names.size()) {
            List<String> some = names.subList(tokens.size(), Math.min(names.size(), tokens.size() + NAMES_PER_CALL));
            List<String> answer = admin.post("/api/tokens", new TokenRequest(some, scopes, ttlSeconds), Tokens.class)
                    .tokens();
            if (answer == null || answer.size() != some.size()) {
                throw new IOException("the server did not give one token for each name");
            }
            tokens.addAll(answer);
        }
        return tokens;
    }

    /** The same builder each time, so that all bots share one TLS context. */
    ClientOptions login(String name, String token) {
        return login.name(name).token(token);
    }

    /** Logs in and out, to learn the world's spawn and limits before any bot needs them. */
    Welcome scout(String name, EventLoopGroup loops) throws IOException {
        ClientOptions scout = login(name, tokens(List.of(name)).get(0))
                .loops(loops)
                .light()
                .viewDistance(1)
                .start(Position.standingIn(SKY));
        try (WorldClient client = scout.connect().join()) {
            return client.welcome();
        } catch (CompletionException e) {
            throw new IOException(
                    "cannot log in ("
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ")",
                    e);
        }
    }
}
