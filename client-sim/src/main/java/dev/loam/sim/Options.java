package dev.loam.sim;

import dev.loam.client.ChunkCache;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.admin.ServerOptions;
import dev.loam.sim.path.FlyPath;
import dev.loam.sim.report.Threshold;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. Picocli fills it in, and nothing changes it afterwards. */
final class Options {
    private static final int MAX_BOTS = 50_000;
    private static final int MAX_SECONDS = 1_000_000;

    @Parameters(paramLabel = "SCENARIO", description = "One of those below, or a mix such as crowd=200,fly=10,build.")
    String scenario = "";

    @Mixin
    ServerOptions server = new ServerOptions();

    @Option(names = "--world", paramLabel = "NAME", description = "Default: main.")
    String world = Protocol.DEFAULT_WORLD;

    @Option(names = "--websocket", description = "Connect over WebSocket, not TCP.")
    boolean webSocket;

    @Option(names = "--bots", paramLabel = "N", description = "For each scenario without a number (default: 10).")
    int bots = 10;

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "How long to run (default: 30; at most 45 for stall, 120 for join and 600 for verify).")
    @Nullable
    Double seconds;

    @Option(names = "--seed", paramLabel = "N", description = "Decides positions and paths (default: 1).")
    long seed = 1;

    @Option(names = "--report", paramLabel = "FILE", description = "Write the report as JSON.")
    @Nullable
    Path report;

    @Option(names = "--html", paramLabel = "FILE", description = "Write the report as a page with plots.")
    @Nullable
    Path html;

    @Option(
            names = "--require",
            paramLabel = "TEST",
            description = "Fail unless the report meets this, such as 'ping_ms.p99<100'. May be repeated.")
    List<Threshold> thresholds = new ArrayList<>();

    @Option(names = "--ramp", paramLabel = "S", description = "Spread the logins over this time (default: 0).")
    double rampSeconds;

    @Option(
            names = "--grace",
            paramLabel = "S",
            description = "The longest wait for a first view, and at the end for what bots are owed (default: 15).")
    double graceSeconds = 15;

    @Option(names = "--view", paramLabel = "BLOCKS", description = "View distance (default: the server's).")
    int viewBlocks;

    @Option(
            names = "--horizon",
            paramLabel = "BLOCKS",
            description = "Ask for far terrain, which then counts toward a whole view (default: none).")
    int horizonBlocks;

    @Option(names = "--cache", paramLabel = "DIR", description = "Keep chunks there, for all bots and later runs.")
    @Nullable
    Path cache;

    @Option(names = "--cache-size", paramLabel = "MB", description = "The most that it holds (default: 256).")
    long cacheMegabytes = ChunkCache.DEFAULT_BYTES >> 20;

    @Option(names = "--prefix", paramLabel = "TEXT", description = "Begins each bot's name (default: bot).")
    String prefix = "bot";

    @Option(
            names = "--origin",
            paramLabel = "X,Z",
            split = ",",
            hideParamSyntax = true,
            description = "The run's middle (default: the spawn).")
    List<Long> origin = new ArrayList<>();

    @Option(
            names = "--face",
            paramLabel = "N",
            description = "On a planet, the face of the origin (default: the spawn's).")
    @Nullable
    Integer face;

    @Option(
            names = "--spread",
            paramLabel = "BLOCKS",
            description = "The side of the square for join (default: 0), and for crowd and stall (default: 256).")
    @Nullable
    Integer spreadBlocks;

    @Option(names = "--speed", paramLabel = "N", description = "fly: blocks a second (default: 20).")
    double speed = FlyPath.BLOCKS_PER_SECOND;

    @Option(names = "--ledger", paramLabel = "FILE", description = "build appends its edits to it; verify checks them.")
    @Nullable
    Path ledger;

    @Option(names = "--rate", paramLabel = "N", description = "build: changes a second for each bot (default: 200).")
    double changesPerSecond = 200;

    @Option(names = "--batch", paramLabel = "N", description = "build: changes in each edit (default: 8).")
    int batchSize = 8;

    @Option(names = "--edits", paramLabel = "N", description = "build: each bot leaves after this many edits.")
    long editsEach = Long.MAX_VALUE;

    @Option(
            names = "--drop-within",
            paramLabel = "S",
            description = "stall: fail if a bot stalls for longer and is not dropped (default: 40).")
    double dropWithinSeconds = 40;

    @Option(
            names = "--sample",
            paramLabel = "N",
            description = "How many bots of each scenario decode every chunk, and watch the crowd (default: 3).")
    int sample = 3;

    @Option(names = "--threads", paramLabel = "N", description = "Event loops (default: half of the cores).")
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    /** How many bots play each scenario. */
    Map<Scenario, Integer> mix() {
        Map<Scenario, Integer> mix = new EnumMap<>(Scenario.class);
        for (String part : scenario.split(",", -1)) {
            String[] sides = part.strip().split("\\s*=\\s*", 2);
            require(sides.length == 1 || sides[1].matches("\\d{1,9}"), "in a mix, a number of bots follows each =");
            int count = sides.length == 1 ? bots : Integer.parseInt(sides[1]);
            within("the number of bots", count, 1, MAX_BOTS);
            require(mix.put(Scenario.named(sides[0]), count) == null, sides[0] + " is in the mix twice");
        }
        return mix;
    }

    /** In a mix, the scenarios that would never end by themselves set the time. */
    double runSeconds() {
        if (seconds != null) {
            return seconds;
        }
        boolean allEnd = mix().keySet().stream().allMatch(Scenario::endsByItself);
        return rampSeconds
                + mix().keySet().stream()
                        .filter(part -> allEnd || !part.endsByItself())
                        .mapToInt(part -> part.defaultSeconds)
                        .max()
                        .orElseThrow();
    }

    /** Throws {@link IllegalArgumentException} at the first thing that is wrong. */
    void validate() {
        Map<Scenario, Integer> mix = mix();
        within("--ramp", rampSeconds, 0, MAX_SECONDS);
        within("--seconds", runSeconds(), 0, MAX_SECONDS);
        require(runSeconds() > rampSeconds, "--seconds must be more than " + (rampSeconds > 0 ? "--ramp" : "0"));
        within("--grace", graceSeconds, 1, 3600);
        within("--drop-within", dropWithinSeconds, 0, MAX_SECONDS);
        within("--view", viewBlocks, 0, 1 << 16);
        within("--horizon", horizonBlocks, 0, 1 << 20);
        within("--cache-size", (double) cacheMegabytes, ChunkCache.MIN_BYTES >> 20, 1 << 20);
        require(cache == null || !Files.isRegularFile(cache), "--cache needs a folder, and " + cache + " is a file");
        within("--spread", spreadBlocks == null ? 0 : spreadBlocks, 0, 1 << 30);
        within("--speed", speed, 0, 1_000_000);
        within("--rate", changesPerSecond, 0, 1_000_000);
        within("--batch", batchSize, 1, Protocol.MAX_CHANGES_PER_EDIT);
        require(editsEach > 0, "--edits must be at least 1");
        within("--sample", sample, 0, MAX_BOTS);
        within("--threads", threads, 1, 256);
        within("--face", face == null ? 0 : face, 0, Planet.FACES - 1);
        require(origin.isEmpty() || origin.size() == 2, "--origin is two numbers, X,Z");
        origin.forEach(axis -> within("--origin", (double) axis, -BlockPos.LIMIT / 2, BlockPos.LIMIT / 2));
        require(prefix.matches("[A-Za-z0-9_.-]{1,16}"), "--prefix is 1 to 16 letters, digits, dots, _ or -");
        require(world.matches("[^\\s;]+"), "--world is a name with no spaces");
        boolean builds = mix.containsKey(Scenario.BUILD);
        boolean verifies = mix.containsKey(Scenario.VERIFY);
        require(!(builds && verifies), "verify comes after build, in a run of its own");
        require(!verifies || ledger != null, "verify needs --ledger FILE");
        require(ledger == null || builds || verifies, "--ledger is for build and verify");
        require(!verifies || ledger == null || Files.exists(ledger), "there is no ledger at " + ledger);
        require(!builds || viewBlocks == 0 || viewBlocks >= Verifier.VIEW_BLOCKS, "build needs a --view of 64 or more");
        List<Path> files = new ArrayList<>();
        for (Path file : new @Nullable Path[] {report, html, ledger}) {
            if (file != null) {
                Path whole = file.toAbsolutePath().normalize();
                require(!Files.isDirectory(whole), file + " is a folder, not a file");
                require(Files.isDirectory(whole.resolveSibling(".")), "the folder of " + file + " does not exist");
                require(!files.contains(whole), "--report, --html and --ledger each need a file of their own");
                files.add(whole);
            }
        }
    }

    private static void within(String what, double value, long lowest, long highest) {
        require(value >= lowest && value <= highest, what + " must be from " + lowest + " to " + highest);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
