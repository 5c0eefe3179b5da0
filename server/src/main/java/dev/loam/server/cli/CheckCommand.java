package dev.loam.server.cli;

import dev.loam.server.embed.DataFolder;
import dev.loam.server.tools.Check;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.tools.StoppedWorld;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Verify every stored record of a stopped world. Exits with 1 if any is damaged.")
final class CheckCommand implements Callable<Integer> {
    @Mixin
    DataOption data = new DataOption();

    @Mixin
    WorldOption world = new WorldOption();

    @Mixin
    Output output = new Output();

    @Override
    public Integer call() throws Exception {
        Check.Report report = check(data.dir);
        output.print(report, CheckCommand::describe);
        return report.damaged() == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    static Check.Report check(Path dataDir) throws Exception {
        try (DataFolder folder = StoppedWorld.openExisting(dataDir)) {
            return ProgressDisplay.during(progress -> Check.run(folder.store(), progress));
        }
    }

    static String describe(Check.Report report) {
        List<String> lines = new ArrayList<>();
        for (Check.Damage damage : report.damage()) {
            lines.add(Text.escape(damage.record() + " is damaged: " + damage.cause()));
            lines.add(Text.escape("  " + damage.remedy()));
        }
        List<String> counts = report.records().entrySet().stream()
                .filter(table -> table.getValue() > 0)
                .map(table -> table.getKey() + " " + table.getValue())
                .toList();
        lines.add("Checked %d records (%s): %s damaged%s"
                .formatted(
                        report.records().values().stream()
                                .mapToLong(Long::longValue)
                                .sum(),
                        String.join(", ", counts),
                        report.damaged() == 0 ? "none" : report.damaged(),
                        report.damaged() > report.damage().size() ? ", of which the first are listed" : ""));
        return String.join(System.lineSeparator(), lines);
    }
}
