package dev.loam.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.loam.bench.cases.Case;
import dev.loam.bench.cases.Effort;
import dev.loam.bench.game.GameBench;
import dev.loam.bench.loam.Loam;
import dev.loam.bench.minestom.Minestom;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Terrain;
import dev.loam.bench.rig.Tile;
import dev.loam.bench.rig.Workshop;
import dev.loam.bench.scaling.ScalingBench;
import dev.loam.protocol.Transport;
import dev.loam.server.embed.StartException;
import dev.loam.server.storage.StorageException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The {@code bench/run} command. */
@Command(
        name = "bench/run",
        description = "Runs Loam and Minestom in turn, and compares them. Above 1 means that Loam is better.",
        footer = "%n`bench/run jmh [JMH's options]` runs the microbenchmarks.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class Bench implements Callable<Integer> {
    private static final Path PROJECT = Path.of(System.getProperty("bench.project", ""));
    private static final List<Case> ALL =
            Stream.concat(Case.SIDE_BY_SIDE.stream(), Case.ALONE.stream()).toList();

    enum Side {
        LOAM,
        MINESTOM
    }

    @Option(names = "--quick", description = "Shorter warm-ups and windows.")
    private boolean quick;

    @Option(names = "--report", paramLabel = "FILE", description = "Writes the ratios and all figures as JSON.")
    private @Nullable Path reportFile;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "CASE",
            completionCandidates = CaseNames.class,
            description = "Of ${COMPLETION-CANDIDATES}. `alone` is all that follow it, which only Loam does.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--server", paramLabel = "loam|minestom", description = "Runs one server, and gives no ratios.")
    private @Nullable Side side;

    @Option(names = "--terrain", paramLabel = "FILE", description = "The terrain to store, as `loam import` takes it.")
    private @Nullable Path terrainFile;

    @Option(names = "--blocks", paramLabel = "FILE", description = "The blocks of that terrain.")
    private @Nullable Path blocksFile;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "The longest warm-up: 30, or 12 if quick.")
    private @Nullable Integer warmUpSeconds;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For the servers' JVMs. It may be repeated.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--profiler",
            paramLabel = "FILE",
            description = "libasyncProfiler.so. Profiles each case, less its warm-up, into bench/target/logs.")
    private @Nullable Path profiler;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) throws IOException {
        if (arguments.length > 0 && arguments[0].equals("jmh")) {
            org.openjdk.jmh.Main.main(Arrays.copyOfRange(arguments, 1, arguments.length));
            return;
        }
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((e, _, _) -> {
                    if (!(e instanceof BenchFailure || e instanceof IOException)) {
                        throw e;
                    }
                    System.err.println("bench/run: " + (e instanceof BenchFailure ? e.getMessage() : e));
                    return 1;
                })
                .execute(arguments));
    }

    @Command(name = "chart", description = "Draws the ratios of a report.")
    void chart(@Parameters(paramLabel = "REPORT") Path report, @Parameters(paramLabel = "SVG") Path svg)
            throws IOException {
        Files.writeString(
                svg, Chart.of(JsonParser.parseString(Files.readString(report)).getAsJsonObject()));
    }

    @Command(name = "game", description = "Measures block updates, entities and networks.")
    void game() throws IOException, StartException {
        Path scratch = Files.createTempDirectory(PROJECT.resolve("bench/target"), "worlds-");
        try {
            GameBench.run(scratch);
        } finally {
            deleteTree(scratch);
        }
    }

    @Command(name = "postgres", description = "Compares PostgreSQL with RocksDB, and measures a cluster.")
    void postgres(
            @Parameters(paramLabel = "PART", description = "Of rates, load and moves (default: all).") @Nullable
                    List<ScalingBench.Part> parts)
            throws IOException, StorageException {
        Path logs = Files.createDirectories(PROJECT.resolve("bench/target/logs"));
        Path scratch = Files.createTempDirectory("loam-bench-"); // On the same disk as the database.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Jvm.killAll();
            deleteTree(scratch);
        }));
        ScalingBench.run(PROJECT, scratch, logs, parts == null ? List.of(ScalingBench.Part.values()) : parts);
    }

    @Override
    public Integer call() throws IOException {
        List<Case> cases = chosenCases();
        Effort effort = quick ? Effort.QUICK : Effort.FULL;
        effort = warmUpSeconds == null ? effort : effort.warmingUpFor(warmUpSeconds);
        Report report = new Report(describeRun(effort));
        write(report); // A path that cannot be written should not cost a whole run.

        Workshop workshop = openWorkshop(effort);
        Runner runner = new Runner(workshop, effort, profiler == null ? null : profiler.toRealPath(), report);
        if (side != Side.MINESTOM) {
            runner.run(new Loam(workshop), cases);
        }
        if (side != Side.LOAM) {
            runner.run(
                    new Minestom(workshop),
                    cases.stream().filter(Case.SIDE_BY_SIDE::contains).toList());
        }
        write(report);
        report.printSummary(System.out);
        return report.hasFailures() ? 1 : 0;
    }

    private List<Case> chosenCases() {
        requireUsage((terrainFile == null) == (blocksFile == null), "--terrain and --blocks go together");
        if (only.isEmpty()) {
            return Case.SIDE_BY_SIDE.stream()
                    .filter(work -> terrainFile != null || !work.name().equals("stored_memory"))
                    .toList();
        }
        // A ratio's name stands for its case.
        List<String> names = only.stream()
                .map(name -> Ratio.MAIN.stream()
                        .filter(r -> r.name().equals(name))
                        .map(Ratio::caseName)
                        .findAny()
                        .orElse(name))
                .toList();
        CaseNames known = new CaseNames();
        names.forEach(name -> requireUsage(known.contains(name), "there is no case '" + name + "'"));
        List<Case> cases = ALL.stream()
                .filter(work -> names.contains(work.name()) || (names.contains("alone") && Case.ALONE.contains(work)))
                .toList();
        requireUsage(side != Side.MINESTOM || Case.SIDE_BY_SIDE.containsAll(cases), "only Loam does those cases");
        return cases;
    }

    private Workshop openWorkshop(Effort effort) throws IOException {
        Tile tile = terrainFile == null || blocksFile == null
                ? Tile.sampling(Terrain.generated("hills"))
                : Tile.read(terrainFile, blocksFile);
        Path target = PROJECT.resolve("bench/target");
        Path logs = target.resolve("logs");
        deleteTree(logs);
        Files.createDirectories(logs);
        Path scratch = Files.createTempDirectory(target, "worlds-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Jvm.killAll();
            deleteTree(scratch);
        }));
        return new Workshop(
                PROJECT, scratch, logs, jvmOptions, tile, effort.tileCopies(), Transport.newLoops("bots", 1));
    }

    private JsonObject describeRun(Effort effort) throws IOException {
        JsonObject run = new JsonObject();
        run.addProperty("quick", quick);
        run.addProperty("max_warm_up_seconds", effort.warmUpSeconds());
        run.addProperty(
                "stored_terrain",
                terrainFile == null ? "hills" : terrainFile.getFileName().toString());
        run.addProperty("jvm_options", String.join(" ", jvmOptions));
        run.addProperty("profiled", profiler != null);
        run.addProperty("jdk", Runtime.version().toString());
        run.addProperty("cores", Runtime.getRuntime().availableProcessors());
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .findFirst()
                .ifPresent(line -> run.addProperty(
                        "cpu", line.substring(line.indexOf(':') + 1).strip()));
        run.addProperty(
                "load_average_at_start",
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        return run;
    }

    private void write(Report report) throws IOException {
        if (reportFile != null) {
            Files.writeString(reportFile, report.toJson());
        }
    }

    private void requireUsage(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(new Bench()), message);
        }
    }

    private static void deleteTree(Path folder) {
        if (Files.exists(folder)) {
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** For the help text. */
    static final class CaseNames extends ArrayList<String> {
        private static final long serialVersionUID = 1;

        CaseNames() {
            super(ALL.stream().map(Case::name).toList());
            add(Case.SIDE_BY_SIDE.size(), "alone");
        }
    }
}
