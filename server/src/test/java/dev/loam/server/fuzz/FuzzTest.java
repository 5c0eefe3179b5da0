package dev.loam.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs each target's seeds, and with {@code -Dloam.fuzz.seconds=N} fuzzes it. Jazzer gets a process of its own, since
 * its agent would slow down every other test in this one. Its corpus, log and findings are kept in {@code target/fuzz}.
 */
class FuzzTest {
    private static final String SECONDS = "loam.fuzz.seconds";

    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void goodSeedsAreTakenAndBadOnesRefused(Target.Kind kind) throws Exception {
        try (Target target = kind.open(scratch)) {
            for (byte[] seed : target.goodSeeds()) {
                assertThat(target.feed(seed)).as(HexFormat.of().formatHex(seed)).isTrue();
            }
            for (byte[] seed : target.badSeeds()) {
                assertThat(target.feed(seed)).as(HexFormat.of().formatHex(seed)).isFalse();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    @EnabledIfSystemProperty(named = SECONDS, matches = "\\d+")
    void jazzerFindsNothing(Target.Kind kind) throws Exception {
        Path home = Path.of("target", "fuzz", kind.name()).toAbsolutePath();
        Path corpus = Files.createDirectories(home.resolve("corpus"));
        try (Target target = kind.open(scratch)) {
            List<byte[]> seeds = new ArrayList<>(target.goodSeeds());
            seeds.addAll(target.badSeeds());
            for (int i = 0; i < seeds.size(); i++) {
                Files.write(corpus.resolve("seed-" + i), seeds.get(i));
            }
        }
        Path log = home.resolve("log");
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+EnableDynamicAgentLoading",
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Jazzer.class.getName(),
                        "--target_class=" + JazzerEntry.class.getName(),
                        "--target_args=" + kind + " " + scratch,
                        "--instrumentation_includes=dev.loam.**",
                        "--custom_hook_includes=dev.loam.**",
                        "-max_total_time=" + System.getProperty(SECONDS),
                        "-timeout=120",
                        corpus.toString())
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(jazzer.waitFor()).as("see " + log).isZero();
    }
}
