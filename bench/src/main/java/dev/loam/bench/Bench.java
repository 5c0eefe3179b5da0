package dev.loam.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.loam.bench.cases.Case;
import dev.loam.bench.cases.Effort;
import dev.loam.bench.game.GameBench;
import dev.loam.bench.interfaces.Interfaces;
import dev.loam.bench.interfaces.Timings;
import dev.loam.bench.loam.Loam;
import dev.loam.bench.loam.Site;
import dev.loam.bench.minestom.Minestom;
import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Terrain;
import dev.loam.bench.rig.Tile;
import dev.loam.bench.rig.Workshop;
import dev.loam.bench.scaling.ScalingBench;
import dev.loam.server.embed.StartException;
import dev.loam.server.storage.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
        GameBench.run(Machine.newScratch(Machine.TARGET));
    }

    @Command(name = "postgres", description = "Compares PostgreSQL with RocksDB, and measures a cluster.")
    void postgres(
            @Parameters(paramLabel = "PART", description = "Of rates, load and moves (default: all).") @Nullable
                    List<ScalingBench.Part> parts)
            throws IOException, StorageException {
        ScalingBench.run(Machine.newSite(), parts == null ? List.of(ScalingBench.Part.values()) : parts);
    }

    @Command(name = "interfaces", description = "Times each command, route and transport, at two sizes.")
    int interfaces(
            @Option(names = "--jdk", paramLabel = "HOME", description = "Loam's (default: the JDK 25 that runs this).")
                    @Nullable
                    Path jdk,
            @Option(names = "--seed", defaultValue = "-7046029254386353131", description = "The worlds' seed.")
                    long seed,
            @Option(names = "--report", paramLabel = "FILE", description = "Writes the figures as JSON.") @Nullable
                    Path file,
            @Parameters(paramLabel = "PART", description = "Of players, running, stopped and cluster (default: all).")
                    @Nullable
                    List<Interfaces.Part> parts)
            throws IOException {
        String home = (jdk == null ? Jvm.HOME : jdk.toRealPath()).toString();
        JsonObject run = Machine.describe();
        run.addProperty("jdk", home);
        run.addProperty("seed", Long.toString(seed));
        Timings timings = new Timings(run);
        write(file, timings.toJson());
        Site site = Machine.newSite().with(Map.of("JAVA_HOME", home, "LOAM_WORLD_SEED", Long.toString(seed)));
        Interfaces.run(site, parts == null ? List.of(Interfaces.Part.values()) : parts, timings);
        write(file, timings.toJson());
        timings.print(System.out);
        return timings.hasFailures() ? 1 : 0;
    }

    @Override
    public Integer call() throws IOException {
        List<Case> cases = chosenCases();
        Effort effort = quick ? Effort.QUICK : Effort.FULL;
        effort = warmUpSeconds == null ? effort : effort.warmingUpFor(warmUpSeconds);
        Report report = new Report(describeRun(effort));
        write(reportFile, report.toJson()); // A path that cannot be written should not cost a whole run.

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
        write(reportFile, report.toJson());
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
        return new Workshop(
                Machine.PROJECT,
                Machine.newScratch(Machine.TARGET),
                Machine.newLogs(),
                jvmOptions,
                tile,
                effort.tileCopies());
    }

    private JsonObject describeRun(Effort effort) throws IOException {
        JsonObject run = Machine.describe();
        run.addProperty("quick", quick);
        run.addProperty("max_warm_up_seconds", effort.warmUpSeconds());
        run.addProperty(
                "stored_terrain",
                terrainFile == null ? "hills" : terrainFile.getFileName().toString());
        run.addProperty("jvm_options", String.join(" ", jvmOptions));
        run.addProperty("profiled", profiler != null);
        run.addProperty("jdk", Runtime.version().toString());
        return run;
    }

    private static void write(@Nullable Path file, String text) throws IOException {
        if (file != null) {
            Files.writeString(file, text);
        }
    }

    private void requireUsage(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(new Bench()), message);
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
