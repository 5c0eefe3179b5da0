package dev.loam.bench;

import com.google.gson.JsonObject;
import dev.loam.bench.loam.Site;
import dev.loam.bench.rig.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/** Where a run takes place: the processor, and the folders that it works in. */
final class Machine {
    static final Path PROJECT = Path.of(System.getProperty("bench.project", ""));
    static final Path TARGET = PROJECT.resolve("bench/target");

    private Machine() {}

    static JsonObject describe() throws IOException {
        JsonObject run = new JsonObject();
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

    /** On the same disk as the throw-away database. */
    static Site newSite() throws IOException {
        Path scratch = newScratch(Path.of(System.getProperty("java.io.tmpdir")));
        Site site = new Site(PROJECT, scratch.resolve("data"), newLogs(), Map.of());
        site.build();
        return site;
    }

    /** When the run ends this folder goes, and so do the run's processes. */
    static Path newScratch(Path parent) throws IOException {
        Path scratch = Files.createTempDirectory(parent, "loam-bench-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Jvm.killAll();
            deleteTree(scratch);
        }));
        return scratch;
    }

    static Path newLogs() throws IOException {
        deleteTree(TARGET.resolve("logs"));
        return Files.createDirectories(TARGET.resolve("logs"));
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
}
