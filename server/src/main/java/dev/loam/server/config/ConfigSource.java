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
        Values values = new Values(layers());
        return new Settings(ServerSchema.read(values), values.used());
    }

    /** The settings that a world has, or would have if it were named. */
    public WorldConfig loadWorld(String name) {
        Values values = new Values(layers());
        ServerSchema.read(values);
        return WorldSchema.read(name, values.forWorld(name));
    }

    private Layers layers() {
        Layers layers = new Layers();
        if (file != null) {
            layers.addFile(file, environment);
        }
        layers.addVariables(environment);
        sets.forEach(layers::addSet);
        return layers;
    }

    /** Leaves out the environment, which is full of secrets. */
    @Override
    public String toString() {
        return "ConfigSource[" + file + "]";
    }
}
