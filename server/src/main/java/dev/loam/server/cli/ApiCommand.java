package dev.loam.server.cli;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.AdminException;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.admin.ServerOptions;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** A command that can work through a running server's admin API. */
@Command(sortOptions = false, abbreviateSynopsis = true)
abstract class ApiCommand implements Callable<Integer> {
    @Mixin
    Output output = new Output();

    @Mixin
    ServerOptions server = new ServerOptions();

    abstract void run() throws Exception;

    @Override
    public final Integer call() throws Exception {
        run();
        return ExitCode.OK;
    }

    /** Whether a server was named, or one runs in the data folder. */
    boolean hasServer() {
        try {
            return server.isRemote() || ServerInfo.read(server.dataDir()).isRunning(server.dataDir());
        } catch (AdminException e) {
            return false;
        }
    }

    JsonObject get(String path) throws AdminException {
        return server.connect().get(path, JsonObject.class);
    }

    JsonObject post(String path, Object body) throws AdminException {
        return server.connect().post(path, body, JsonObject.class);
    }

    JsonObject delete(String path) throws AdminException {
        return server.connect().delete(path, JsonObject.class);
    }
}
