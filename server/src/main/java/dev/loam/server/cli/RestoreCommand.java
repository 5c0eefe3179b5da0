package dev.loam.server.cli;

import dev.loam.server.embed.Location;
import dev.loam.server.embed.Restore;
import dev.loam.server.storage.BackupDirectory;
import dev.loam.server.storage.Disk;
import dev.loam.server.tools.Check;
import dev.loam.server.tools.ProgressDisplay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Fill an empty data folder from a backup, and verify it. Never overwrites a world.",
        sortOptions = false)
final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", description = "The directory of backups.")
    Path directory = Path.of("");

    @Option(names = "--backup", paramLabel = "N", description = "Which backup (default: the newest).")
    @Nullable
    Long number;

    @Option(names = "--list", description = "List the backups, and restore none.")
    boolean list;

    @Mixin
    DataOption data = new DataOption();

    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Mixin
    Output output = new Output();

    record Listing(List<BackupDirectory.Entry> backups, List<String> unreadable) {}

    record Result(BackupDirectory.Entry backup, Check.Report check) {}

    @Override
    public Integer call() throws Exception {
        BackupCommand.requireFolder(data.dir, config);
        BackupDirectory backups = BackupDirectory.open(directory);
        if (list) {
            output.print(list(backups), RestoreCommand::describe);
            return ExitCode.OK;
        }
        long chosen = number == null ? backups.newest() : number;
        if (!backups.numbers().contains(chosen)) {
            throw new IOException("there is no backup " + chosen + " in " + directory + "; --list shows them");
        }
        BackupDirectory.Entry entry =
                ProgressDisplay.during(progress -> Restore.run(backups, chosen, data.dir, progress));
        Check.Report report = CheckCommand.check(Location.inFolder(data.dir), null);
        output.print(
                new Result(entry, report),
                result -> "Restored backup %d, taken at %s, to %s%n%s"
                        .formatted(chosen, entry.takenAt(), data.dir, CheckCommand.describe(report)));
        return report.damaged() == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static Listing list(BackupDirectory backups) throws IOException {
        Listing listing = new Listing(new ArrayList<>(), new ArrayList<>());
        for (long each : backups.numbers()) {
            try {
                listing.backups().add(backups.entry(each));
            } catch (IOException e) {
                listing.unreadable().add(Disk.explain(e));
            }
        }
        return listing;
    }

    private static String describe(Listing listing) {
        Table table = new Table("BACKUP", "TAKEN", "BYTES");
        listing.backups().forEach(entry -> table.row(entry.number(), entry.takenAt(), entry.bytes()));
        StringBuilder text = new StringBuilder(table.toString());
        listing.unreadable()
                .forEach(cause -> text.append(System.lineSeparator()).append(cause));
        return text.toString();
    }
}
