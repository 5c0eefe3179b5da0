package dev.loam.server.cli;

import dev.loam.protocol.Protocol;
import dev.loam.server.embed.Location;
import dev.loam.server.embed.OpenStore;
import dev.loam.server.tools.Check;
import dev.loam.server.tools.ProgressDisplay;
import dev.loam.server.tools.StoppedWorld;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
        name = "check",
        description = {
            "Verify every stored record of a stopped world. Exits with 1 if any is damaged.",
            "Without --world it covers all worlds."
        })
final class CheckCommand extends OfflineCommand {
    @Override
    public Integer call() throws Exception {
        boolean named = output.command.commandLine().getParseResult().hasMatchedOption("--world");
        Check.Report report = check(location(), named ? world.name : null);
        output.print(report, CheckCommand::describe);
        return report.damaged() == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** With no world, it checks them all. */
    static Check.Report check(Location location, @Nullable String world) throws Exception {
        try (OpenStore folder =
                StoppedWorld.openExisting(location, Objects.requireNonNullElse(world, Protocol.DEFAULT_WORLD))) {
            return ProgressDisplay.during(progress ->
                    world == null ? Check.run(folder.store(), progress) : Check.run(folder.store(), world, progress));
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
