package dev.loam.bench.minestom;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.bench.rig.BenchFailure;
import dev.loam.bench.rig.Bot;
import dev.loam.bench.rig.Contender;
import dev.loam.bench.rig.Jvm;
import dev.loam.bench.rig.Receipts;
import dev.loam.bench.rig.Server;
import dev.loam.bench.rig.Setup;
import dev.loam.bench.rig.Workshop;
import dev.loam.protocol.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Starts Minestom with the best settings that are known for it. Owned by the main thread. */
public final class Minestom implements Contender {
    public static final String NAME = "minestom";

    /** Options given on the command line come after these, and so win. */
    private static final List<String> OPTIONS = List.of(
            "-Xms4g",
            "-Xmx4g",
            "-XX:+UseTransparentHugePages",
            "-XX:+UseParallelGC",
            "-XX:+UseCompactObjectHeaders",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            // Moves go to all who are within this range, so it is kept to the range in which players are seen.
            "-Dminestom.chunk-view-distance=5",
            "-Dminestom.entity-view-distance=5",
            "-Dminestom.chunk-queue.max-per-tick=" + MinestomBot.COLUMNS_PER_TICK,
            "-Dminestom.pooled-buffer-size=65535");

    private final Workshop workshop;
    private final Path stored;

    public Minestom(Workshop workshop) {
        this.workshop = workshop;
        stored = workshop.scratch().resolve("anvil");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Server start(Setup setup) throws IOException {
        if (setup.isStored() && !Files.exists(stored)) {
            store();
        }
        List<String> options = new ArrayList<>(OPTIONS);
        if (!setup.isWeighed()) {
            // It slows the start by seconds, but then no window pays for the heap's first page faults.
            options.add("-XX:+AlwaysPreTouch");
        }
        options.addAll(workshop.jvmOptions(setup));
        ProcessBuilder command = java(options, MinestomMain.class, setup, stored);
        return new Running(new Jvm(command, workshop.log(name()), true), setup);
    }

    private void store() throws IOException {
        Path terrain = workshop.scratch().resolve("tile.chunks.gz");
        Path blocks = workshop.scratch().resolve("tile.txt");
        workshop.tile().write(terrain, blocks, 1);
        try (Jvm writer = new Jvm(
                java(List.of(), AnvilWriter.class, terrain, blocks, stored, workshop.tileCopies()),
                workshop.log(name()),
                false)) {
            writer.awaitSuccess();
        }
    }

    private static ProcessBuilder java(List<String> options, Class<?> main, Object... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Jvm.HOME.resolve("bin/java").toString()));
        command.add("-Dlogback.configurationFile=bench-logback.xml");
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        return new ProcessBuilder(command);
    }

    private final class Running implements Server {
        private final Jvm jvm;
        private final Setup setup;
        private final int port;

        Running(Jvm jvm, Setup setup) throws IOException {
            this.jvm = jvm;
            this.setup = setup;
            port = (int) ask()[0];
            jvm.awaitReady(() -> true);
        }

        @Override
        public Jvm jvm() {
            return jvm;
        }

        @Override
        public void admit(int bots) {
            // In offline mode a name is enough.
        }

        @Override
        public Bot join(int number, Position at, int viewBlocks, Receipts receipts) {
            MinestomBot bot = new MinestomBot(number, at, viewBlocks, receipts);
            bot.connect(Bot.LOOP, port);
            return bot;
        }

        @Override
        public Counters counters() throws IOException {
            long[] answer = ask();
            return setup.isStored() ? new Counters(answer[1], 0, answer[2]) : new Counters(answer[1], answer[2], 0);
        }

        private long[] ask() throws IOException {
            jvm.process().outputWriter(UTF_8).append('\n').flush();
            // A profiler, or the JVM itself, may print here too.
            return jvm.process()
                    .inputReader(UTF_8)
                    .lines()
                    .filter(line -> line.matches("\\d+ \\d+ \\d+"))
                    .findFirst()
                    .map(line -> Arrays.stream(line.split(" "))
                            .mapToLong(Long::parseLong)
                            .toArray())
                    .orElseThrow(() -> new BenchFailure("Minestom has stopped; see " + workshop.log(name())));
        }
    }
}
