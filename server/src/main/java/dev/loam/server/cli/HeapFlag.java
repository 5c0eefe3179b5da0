package dev.loam.server.cli;

import dev.loam.server.config.ConfigException;
import dev.loam.server.embed.MemoryBudget;
import java.nio.file.Files;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * Prints the JVM flag that fits the heap to {@code memory.limit}, if that is set. A JVM cannot change its own heap's
 * limit, so the launcher runs this first, with the arguments of {@code serve}.
 */
public final class HeapFlag {
    private HeapFlag() {}

    public static void main(String[] args) {
        System.out.print(of(args));
    }

    static String of(String... args) {
        try {
            CommandLine serve = Main.commandLine(args)
                    .parseArgs(args)
                    .subcommand()
                    .commandSpec()
                    .commandLine();
            ConfigOptions config = serve.<ServeCommand>getCommand().config;
            if (config.file != null && !Files.isRegularFile(config.file)) {
                return ""; // Reading a pipe would leave nothing for the server.
            }
            Long limit = config.source().load().config().memoryLimitBytes();
            return limit == null ? "" : "-Xmx" + (MemoryBudget.heapShare(limit) >> 20) + "m";
        } catch (ParameterException | ConfigException e) {
            return ""; // The server will meet the same mistake, and report it.
        }
    }
}
