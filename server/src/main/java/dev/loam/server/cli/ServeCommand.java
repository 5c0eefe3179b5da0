package dev.loam.server.cli;

import dev.loam.server.config.ConfigSource;
import dev.loam.server.embed.LoamServer;
import dev.loam.server.embed.StartException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = {
            "Run the server. The first start makes the world and its secrets.",
            "SIGTERM or Ctrl-C stops it in order, with status 0 if everything was saved."
        })
final class ServeCommand implements Callable<Integer> {
    @Mixin
    DataOption data = new DataOption();

    @Mixin
    ConfigOptions config = new ConfigOptions();

    /** A signal that comes during the start waits for it to end, so that there is only one way of stopping. */
    @Override
    public Integer call() throws StartException {
        ConfigSource source = config.source();
        Logging.use(source.load().config().log().format());
        LoamServer server = LoamServer.start(data.dir, source);
        CompletableFuture.anyOf(StopSignal.received(), server.stopped()).join();
        server.close();
        return server.stopped().join() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
