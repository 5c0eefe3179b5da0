package dev.loam.server.cli;

import dev.loam.server.embed.Location;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.tools.Check;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.tools.StoppedWorld;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "check", description = "Verify every stored record of a stopped world. Exits with 1 if any is damaged.")
final class CheckCommand extends OfflineCommand {

    @Override
    public Integer call() throws Exception {
        Check.Report report = check(location(), world.name);
        output.print(report, CheckCommand::describe);
        return report.damaged() == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    static Check.Report check(Location location, String world) throws Exception {
        try (OpenStore folder = StoppedWorld.openExisting(location, world)) {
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
