package dev.loam.server.cli;

import dev.loam.server.config.ConfigException;
import dev.loam.server.embed.Location;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.tools.Copy;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.tools.StoppedWorld;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "copy",
        description = {
            "Copy a stopped world between the data folder and the database at storage.url, and verify the copy.",
            "The bans go with it, and so do the players who were last in it. The source is left as it is."
        },
        sortOptions = false)
final class CopyCommand extends OfflineCommand {
    enum Side {
        postgres,
        folder
    }

    @Option(names = "--to", required = true, paramLabel = "SIDE", description = "Where to: postgres or folder.")
    Side to = Side.postgres;

    @Option(names = "--replace", description = "Delete a world of that name there, with its players' records.")
    boolean replace;

    @Override
    public Integer call() throws Exception {
        Location database = location();
        if (database.database() == null) {
            throw new ConfigException("copy needs the database: set storage.url");
        }
        Location folder = Location.inFolder(data.dir);
        try (OpenStore source = StoppedWorld.openExisting(to == Side.postgres ? folder : database, world.name);
                OpenStore target =
                        to == Side.postgres ? StoppedWorld.open(database, world.name) : StoppedWorld.open(data.dir)) {
            Copy.Result result = ProgressDisplay.during(
                    progress -> Copy.run(source.store(), target.store(), world.name, replace, progress));
            output.print(result, done -> describe(done, to == Side.postgres ? database : folder));
            if (result.playersKept() > 0) {
                output.note(result.playersKept() + " players have records in another world there, which were kept");
            }
            if (!result.otherWorlds().isEmpty()) {
                output.note(
                        "the source also has " + String.join(", ", result.otherWorlds()) + ": copy each with --world");
            }
        }
        return ExitCode.OK;
    }

    private static String describe(Copy.Result result, Location target) {
        return String.format(
                Locale.ROOT,
                "Copied world %s to %s, and verified it: %,d bytes (%s)",
                result.world(),
                target,
                result.bytes(),
                result.records().entrySet().stream()
                        .map(table -> table.getKey() + " " + table.getValue())
                        .collect(Collectors.joining(", ")));
    }
}
