package dev.loam.server.cli;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** A mixin: {@code --data}, for a command that cannot work on a server elsewhere. */
final class DataOption {
    @Option(names = "--data", paramLabel = "DIR", description = "The server's data folder (default: ./data).")
    Path dir = Path.of("data");
}
