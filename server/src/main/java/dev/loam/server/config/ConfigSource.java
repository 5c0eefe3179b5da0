package dev.loam.server.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a configuration comes from. Later wins: the defaults, the file, {@code LOAM_*} variables, {@code --set}. */
public record ConfigSource(@Nullable Path file, Map<String, String> environment, List<String> sets) {
    public ConfigSource {
        environment = Map.copyOf(environment);
        sets = List.copyOf(sets);
    }

    /** Reads the file afresh. Throws {@link ConfigException} at the first mistake. */
    public Settings load() {
        Layers layers = new Layers();
        if (file != null) {
            layers.addFile(file, environment);
        }
        layers.addVariables(environment);
        sets.forEach(layers::addSet);
        Values values = new Values(layers);
        return new Settings(ServerSchema.read(values), values.used());
    }

    /** Leaves out the environment, which is full of secrets. */
    @Override
    public String toString() {
        return "ConfigSource[" + file + "]";
    }
}
