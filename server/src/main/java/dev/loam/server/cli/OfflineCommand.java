package dev.loam.server.cli;

import dev.loam.server.config.WorldConfig;
import dev.loam.server.embed.Location;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that works on a stopped world: in the data folder, or in the database if the settings name one. */
abstract class OfflineCommand implements Callable<Integer> {
    @Mixin
    DataOption data = new DataOption();

    @Mixin
    WorldOption world = new WorldOption();

    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Mixin
    Output output = new Output();

    Location location() {
        return new Location(data.dir, config.source().load().config().database());
    }

    WorldConfig settings() {
        return config.source().loadWorld(world.name);
    }
}
