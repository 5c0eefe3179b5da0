package dev.loam.server.cli;

import dev.loam.protocol.admin.Hosts;
import dev.loam.server.config.ConfigSource;
import dev.loam.server.config.ServerConfig;
import dev.loam.server.embed.LoamServer;
import dev.loam.server.embed.StartException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description = {
            "Run the server. The first start makes the world and its secrets.",
            "SIGTERM or Ctrl-C stops it in order, with status 0 if everything was saved."
        })
final class ServeCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Mixin
    DataOption data = new DataOption();

    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Option(
            names = "--play",
            negatable = true,
            description = "Print a link that logs in to the world in a browser"
                    + " (default: only on a terminal, and only if the game listens on loopback).")
    @Nullable
    Boolean play;

    /** A signal that comes during the start waits for it to end, so that there is only one way of stopping. */
    @Override
    public Integer call() throws StartException {
        ConfigSource source = config.source();
        ServerConfig settings = source.load().config();
        Logging.use(settings.log().format());
        LoamServer server = LoamServer.start(data.dir, source);
        if (play == null ? isForThisUserAlone(settings) : play) {
            String url = server.playLink(PlayCommand.DEFAULT_NAME);
            spec.commandLine()
                    .getOut()
                    .printf("%nWalk in this world (the link works once, within ten minutes):%n  %s%n%n", url)
                    .flush();
        }
        CompletableFuture.anyOf(StopSignal.received(), server.stopped()).join();
        server.close();
        return server.stopped().join() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** A link is a secret for ten minutes, so it stays out of whatever may be a log: a pipe, a file or a container. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isForThisUserAlone(ServerConfig settings) {
        System.setProperty("jdk.console", "java.base"); // Or JDK 22 to 24 give a console even to a pipe.
        return System.console() != null && Hosts.isLoopback(settings.network().bind());
    }
}
