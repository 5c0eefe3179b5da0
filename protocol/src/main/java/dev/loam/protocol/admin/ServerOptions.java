package dev.loam.protocol.admin;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A picocli mixin: the options by which a command finds its server. No secret is an argument, since all can see those. */
public final class ServerOptions {
    public static final String TOKEN_VARIABLE = "LOAM_ADMIN_TOKEN";

    @Option(names = "--data", paramLabel = "DIR", description = "The server's data folder (default: ./data).")
    private @Nullable Path data;

    @Option(
            names = "--server",
            paramLabel = "ADDRESS",
            description = "The ops port of a server elsewhere: HOST[:PORT] or a URL. The admin token comes from"
                    + " --token-file, else " + TOKEN_VARIABLE + ", else the folder given as --data.")
    private @Nullable String server;

    @Option(names = "--token-file", paramLabel = "FILE", description = "A copy of that server's admin.token.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--fingerprint",
            paramLabel = "SHA256",
            description = "Trust that server by its certificate's fingerprint, which it prints as it starts.")
    private @Nullable String fingerprint;

    public Path dataDir() {
        return data == null ? Path.of("data") : data;
    }

    public boolean isRemote() {
        return server != null;
    }

    public AdminClient connect() throws AdminException {
        if (server == null) {
            if (tokenFile != null || fingerprint != null) {
                throw new AdminException("--token-file and --fingerprint need --server");
            }
            return AdminClient.local(dataDir());
        }
        String variable = System.getenv().getOrDefault(TOKEN_VARIABLE, "");
        if (tokenFile != null) {
            return AdminClient.remote(server, AdminClient.readToken(tokenFile), fingerprint);
        }
        if (!variable.isBlank()) {
            return AdminClient.remote(server, variable, fingerprint);
        }
        // Only a folder that the user named: the token in ./data may be another server's.
        if (data == null) {
            throw new AdminException("--server needs the admin token: give --token-file, or set " + TOKEN_VARIABLE);
        }
        ServerInfo info = ServerInfo.read(data);
        return AdminClient.remote(
                server,
                AdminClient.readToken(data.resolve(AdminClient.TOKEN_FILE)),
                fingerprint == null && info.opsTls() ? info.fingerprint() : fingerprint);
    }
}
