package dev.loam.server.cli;

import dev.loam.protocol.admin.AdminException;
import dev.loam.server.config.ConfigException;
import dev.loam.server.config.Printable;
import dev.loam.server.embed.StartException;
import dev.loam.server.ops.ApiException;
import dev.loam.server.storage.Disk;
import dev.loam.server.storage.StorageException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code loam} command. */
@Command(
        name = "loam",
        description = "Runs a Loam world server, and operates it.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit status: 0 done, 1 failed, 2 wrong usage or configuration.")
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            ServeCommand.class,
            PlayCommand.class,
            TokenCommand.class,
            StatusCommand.class,
            WorldsCommand.class,
            ClusterCommands.Servers.class,
            ClusterCommands.Drain.class,
            MapCommand.class,
            PlayerCommands.Players.class,
            PlayerCommands.Send.class,
            PlayerCommands.Kick.class,
            PlayerCommands.Ban.class,
            PlayerCommands.Unban.class,
            PlayerCommands.Bans.class,
            BlockCommand.class,
            TicketCommand.class,
            WhyCommand.class,
            ImportCommand.class,
            ExportCommand.class,
            CheckCommand.class,
            RepairCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            CopyCommand.class,
            PregenCommand.class,
            ConfigCommands.Show.class,
            ConfigCommands.Reload.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] args) {
        if (args.length > 0 && (args[0].equals("serve") || args[0].equals("pregen"))) {
            StopSignal.listen();
        }
        int status = ExitCode.SOFTWARE;
        try {
            status = commandLine(args).execute(args);
        } finally {
            StopSignal.finished(status);
        }
        System.exit(status);
    }

    /** A parser fit for these arguments: modelling only the command that they name makes for a quicker start. */
    public static CommandLine commandLine(String... args) {
        CommandLine line = new CommandLine(new Main());
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> args.length > 0
                        && args[0].equals(type.getAnnotation(Command.class).name()))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line.setExpandAtFiles(false)
                .registerConverter(Duration.class, Durations::parse)
                .setParameterExceptionHandler((failure, arguments) -> misused(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, command));
    }

    private static int misused(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        String hint = "see `" + command.getCommandSpec().qualifiedName() + " --help`";
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            hint = "did you mean " + unmatched.getSuggestions().get(0) + "? If not, " + hint;
        }
        return report(command, Printable.of(String.valueOf(failure.getMessage())) + " (" + hint + ")", ExitCode.USAGE);
    }

    /** Anything not named here is a bug, and keeps its stack trace. */
    private static int failed(Exception failure, CommandLine command) throws Exception {
        if (failure instanceof FileSystemException) {
            return report(command, Disk.explain(failure), ExitCode.SOFTWARE);
        }
        if (failure instanceof IOException
                || failure instanceof StorageException
                || failure instanceof StartException
                || failure instanceof ConfigException
                || failure instanceof ApiException) {
            int status = isMisuse(failure) ? ExitCode.USAGE : ExitCode.SOFTWARE;
            return report(command, String.valueOf(failure.getMessage()), status);
        }
        throw failure;
    }

    private static boolean isMisuse(Exception failure) {
        return failure instanceof ConfigException
                || (failure instanceof StartException start && start.isMisconfigured())
                || statusOf(failure) == HttpURLConnection.HTTP_BAD_REQUEST;
    }

    /** The HTTP status of a refusal, whether a server sent it or a route ran in this process; else 0. */
    private static int statusOf(Exception failure) {
        if (failure instanceof ApiException local) {
            return local.status();
        }
        return failure instanceof AdminException remote ? remote.status() : 0;
    }

    private static int report(CommandLine command, String message, int status) {
        command.getErr().println("loam: " + Text.escape(message));
        return status;
    }
}
