package dev.loam.protocol.admin;

import com.google.gson.JsonParseException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a running server listens: the content of {@code server.json}, and the answer to {@code GET /api/server}. The
 * game's host and TLS are those of its WebSocket port too.
 */
public record ServerInfo(
        long pid,
        String gameHost,
        int gamePort,
        int websocketPort,
        boolean gameTls,
        String opsHost,
        int opsPort,
        boolean opsTls,
        @Nullable String fingerprint) {

    public static final String FILE = "server.json";

    /** The host at which this machine reaches a listener that is bound to {@code bind}. */
    public static String hostToDial(InetAddress bind) {
        return (bind.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bind).getHostAddress();
    }

    /** Reads the file as it is. A server that was killed leaves one behind. */
    public static ServerInfo read(Path dataDir) throws AdminException {
        Path file = dataDir.resolve(FILE);
        try {
            ServerInfo info = Json.read(Files.readString(file), ServerInfo.class);
            if (info.gameHost == null || info.opsHost == null) {
                throw new JsonParseException("no hosts");
            }
            return info;
        } catch (NoSuchFileException e) {
            throw new AdminException("no server is running in " + dataDir + " (it has no " + FILE
                    + "): start one with `loam serve`, or name its folder with --data");
        } catch (JsonParseException e) {
            throw new AdminException(file + " is damaged: restart the server, which writes it again");
        } catch (IOException e) {
            throw new AdminException("cannot read " + file + ": " + e);
        }
    }

    /** Whether the process that wrote this folder's file still runs. */
    public boolean isRunning(Path dataDir) {
        ProcessHandle self = ProcessHandle.current();
        if (pid != self.pid()) {
            return ProcessHandle.of(pid).isPresent();
        }
        // In a container a command has the very pid that the server had before it was killed.
        long startMillis = self.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
        return dataDir.resolve(FILE).toFile().lastModified() >= startMillis;
    }

    /** Where a browser on this machine finds the WebSocket port. */
    public String webOrigin() {
        return (gameTls ? "https://" : "http://") + Hosts.withPort(gameHost, websocketPort);
    }

    public void write(Path dataDir) throws IOException {
        AtomicFiles.write(dataDir.resolve(FILE), Json.pretty(this) + "\n");
    }

    /** The same server, for a client that reaches it at {@code host}. */
    ServerInfo at(String host) {
        return new ServerInfo(pid, host, gamePort, websocketPort, gameTls, host, opsPort, opsTls, fingerprint);
    }
}
