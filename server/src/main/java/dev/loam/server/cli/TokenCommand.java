package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import dev.loam.server.auth.Secrets;
import dev.loam.server.auth.TokenIssuer;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.embed.Clustered;
import dev.loam.server.ops.TokenRoutes;
import dev.loam.server.ops.TokenRoutes.Order;
import dev.loam.server.ops.TokenRoutes.Tokens;
import dev.loam.server.storage.StorageException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Print a player's token. No server need be running.")
final class TokenCommand extends ApiCommand {
    @Parameters(paramLabel = "NAME", description = "The player's name.")
    String name = "";

    @Option(
            names = "--scope",
            paramLabel = "S",
            split = ",",
            description = "What the player may do: edit, fly, teleport, or none (default: edit).")
    @Nullable
    List<String> scopes;

    @Option(names = "--ttl", paramLabel = "TIME", description = "How long the token lasts (default: 24h).")
    Duration ttl = Duration.ofHours(24);

    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Override
    void run() throws IOException, StorageException {
        Order order = new Order(List.of(name), orNone(scopes), ttl.toSeconds());
        output.print(issue(order), answer -> answer.tokens().get(0));
    }

    static @Nullable List<String> orNone(@Nullable List<String> scopes) {
        return List.of("none").equals(scopes) ? List.of() : scopes;
    }

    /** A running server is asked first, since it alone knows which {@code auth.audience} it was started with. */
    private Tokens issue(Order order) throws IOException, StorageException {
        if (server.isRemote() || !config.isGiven()) {
            try {
                return server.connect().post("/api/tokens", order, Tokens.class);
            } catch (AdminException e) {
                if (server.isRemote()) {
                    throw e;
                }
            }
        }
        ServerConfig settings = config.source().load().config();
        Secrets secrets = settings.database() == null
                ? Secrets.open(server.dataDir())
                : Clustered.secrets(server.dataDir(), settings.database());
        return TokenRoutes.issue(new TokenIssuer(settings.auth(), secrets), order);
    }
}
