package dev.loam.sim;

import com.google.gson.JsonObject;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.admin.Json;
import dev.loam.sim.ledger.Entry;
import dev.loam.sim.ledger.Ledger;
import dev.loam.sim.ledger.LedgerReader;
import dev.loam.sim.report.Console;
import dev.loam.sim.report.HtmlReport;
import dev.loam.sim.report.Report;
import dev.loam.sim.report.Tally;
import dev.loam.sim.report.Threshold;
import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code loam-sim} command. */
@Command(
        name = "loam-sim",
        description = "Plays on a Loam server with bots, which measure it and check what it sends.",
        customSynopsis = "loam-sim SCENARIO [OPTIONS]",
        sortOptions = false,
        usageHelpWidth = 100,
        usageHelpAutoWidth = true,
        footerHeading = "%nScenarios:%n",
        footer = {
            "  join      log in together, wait for whole views, leave",
            "  crowd     walk at 5 blocks a second in a square, and watch one another",
            "  fly       each head off alone",
            "  teleport  jump to new terrain each time that the view is whole",
            "  build     edit blocks, and record the edits in --ledger",
            "  verify    check that the world holds every acknowledged edit of --ledger",
            "  stall     stop reading the socket, and expect to be dropped",
            "",
            "Exit status: 0 passed; 1 a bot was dropped or a check failed; 2 wrong usage."
        })
public final class Main implements Callable<Integer> {
    private static final int STOP_SECONDS = 5;

    @Mixin
    Options options = new Options();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final CommandLine command = new CommandLine(this);

    private Main() {}

    public static void main(String[] args) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        System.exit(commandLine().execute(args));
    }

    /** For running the command inside another program, which calls {@code execute}. */
    public static CommandLine commandLine() {
        return new Main()
                .command
                .setExpandAtFiles(false)
                .registerConverter(Threshold.class, text -> {
                    try {
                        return Threshold.parse(text);
                    } catch (IllegalArgumentException e) {
                        throw new CommandLine.TypeConversionException(e.getMessage());
                    }
                })
                .setParameterExceptionHandler((error, args) -> {
                    error.getCommandLine().getErr().println("loam-sim: " + error.getMessage() + " (see --help)");
                    return ExitCode.USAGE;
                });
    }

    @Override
    public Integer call() {
        Console console = new Console(command.getOut(), command.getErr(), CommandLine.Help.Ansi.AUTO.enabled());
        Map<BlockPos, List<Entry>> toVerify = Map.of();
        Ledger ledger = Ledger.discarding(options.world);
        try {
            options.validate();
            if (options.ledger != null && options.mix().containsKey(Scenario.VERIFY)) {
                toVerify = LedgerReader.byPlot(options.ledger, options.world);
                if (toVerify.isEmpty()) {
                    console.note("the ledger holds no edits");
                }
            } else if (options.ledger != null) {
                ledger = Ledger.append(options.ledger, options.world);
            }
        } catch (IllegalArgumentException | IOException e) {
            console.note(describe(e));
            return ExitCode.USAGE;
        }
        return run(ledger, toVerify, console);
    }

    private int run(Ledger ledger, Map<BlockPos, List<Entry>> toVerify, Console console) {
        Tally tally = new Tally();
        Report report = new Report(options.scenario, options.seed, tally);
        Run run = new Run(options, tally, report, console);
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        Thread onSignal = new Thread(() -> {
            run.interrupt();
            written.completeOnTimeout(false, STOP_SECONDS, TimeUnit.SECONDS).join();
        });
        Runtime.getRuntime().addShutdownHook(onSignal);
        try (ledger) {
            run.play(ledger, toVerify);
        } catch (IOException | RuntimeException e) {
            tally.problem(describe(e));
        }
        JsonObject json = report.toJson(options.thresholds);
        console.summary(json);
        written.complete(write(json, console));
        forget(onSignal);
        return written.join() && json.get("passed").getAsBoolean() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** A hook that stayed would keep the whole run in the memory of a program that makes many. */
    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is what ended the run.
        }
    }

    private boolean write(JsonObject json, Console console) {
        try {
            if (options.report != null) {
                Files.writeString(options.report, Json.pretty(json) + "\n");
            }
            if (options.html != null) {
                Files.writeString(options.html, HtmlReport.of(json));
            }
            return true;
        } catch (IOException e) {
            console.note("cannot write the report: " + describe(e));
            return false;
        }
    }

    private static String describe(Exception e) {
        if (e instanceof CharacterCodingException) {
            return "the ledger is not UTF-8 text";
        }
        boolean speaksForItself = e instanceof IllegalArgumentException
                || (e instanceof IOException && !(e instanceof FileSystemException));
        return speaksForItself && e.getMessage() != null ? e.getMessage() : e.toString();
    }
}
