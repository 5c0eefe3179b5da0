package dev.loam.server.cli;

import dev.loam.server.config.ConfigSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin: {@code --config} and {@code --set}. */
final class ConfigOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A HOCON file of settings.")
    @Nullable
    Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "One setting. It wins over the file and over LOAM_* variables.")
    List<String> sets = new ArrayList<>();

    ConfigSource source() {
        return new ConfigSource(file, System.getenv(), sets);
    }

    boolean isGiven() {
        return file != null || !sets.isEmpty();
    }
}
