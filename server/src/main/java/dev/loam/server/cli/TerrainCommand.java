package dev.loam.server.cli;

import dev.loam.server.config.WorldConfig;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that works on a stopped world, and creates it if need be. */
abstract class TerrainCommand implements Callable<Integer> {
    @Mixin
    DataOption data = new DataOption();

    @Mixin
    WorldOption world = new WorldOption();

    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Mixin
    Output output = new Output();

    WorldConfig settings() {
        return config.source().loadWorld(world.name);
    }
}
