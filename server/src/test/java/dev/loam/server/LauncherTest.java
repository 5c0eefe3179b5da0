package dev.loam.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts in a small checkout, with stand-ins for Maven and Java that tell how they were called. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LauncherTest {
    @TempDir
    Path folder;

    private Path root;
    private Path tools;

    @BeforeEach
    void makeCheckout() throws IOException {
        root = folder.toRealPath().resolve("my checkout");
        tools = Files.createDirectories(folder.resolve("my jdk/bin"));
        Files.createDirectories(root.resolve("bin"));
        for (String script : List.of("loam", "loam-sim", "launch.sh", "build.sh")) {
            Files.copy(Path.of("../bin", script), root.resolve("bin/" + script), StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.createDirectories(root.resolve("server/src/main"));
        for (String source : List.of("pom.xml", "server/pom.xml", "server/src/main/A.java")) {
            Files.createFile(root.resolve(source));
        }
        Files.createSymbolicLink(folder.resolve("link"), root.resolve("bin/loam"));
        tool(
                "java",
                "case $* in *HeapFlag*) echo -Xmx7m; exit;; esac; printf '%s\\n' \"$@\"; case $* in *serve) read -r _ || true;; esac");
        tool("mvn", "echo built | tee -a builds; mkdir -p dist/target/launcher/release/loam/lib; [ ! -e broken ]");
    }

    @Test
    void argumentsArriveWholeThroughASymlinkAndTheBuildStaysOffStandardOutput() throws Exception {
        assertThat(run("token", "a b", "*", ""))
                .containsSequence("-Xmx1g", "*", "-cp")
                .endsWith("dev.loam.server.cli.Main", "token", "a b", "*", "")
                .doesNotContain("built");
    }

    @Test
    void aServerThatMayHaveAMemoryLimitGetsAHeapToFitUnlessJavaOptsSaysOtherwise() throws Exception {
        assertThat(run("serve", "--config", "my.conf")).containsSubsequence("-Xmx7m", "-Xmx1g");
        assertThat(run("serve", "--set", "memory.limit=1GB")).contains("-Xmx7m");
        assertThat(run("serve", "--data", "here")).doesNotContain("-Xmx7m");
    }

    @Test
    void itBuildsOnlyWhenASourceChanged() throws Exception {
        run();
        run();
        assertThat(builds()).isEqualTo(1);
        age();
        run();
        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void twoThatStartTogetherBuildOnceDespiteADeadBuildsLock() throws Exception {
        Files.createDirectories(root.resolve(".build"));
        Files.createSymbolicLink(root.resolve(".build/lock"), Path.of("2147483647"));
        Process first = start();
        Process second = start();
        assertThat(output(first)).isEqualTo(output(second));
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void aFailedBuildRunsNothingAndIsTriedAgain() throws Exception {
        Path broken = Files.createFile(root.resolve("broken"));
        Process failed = start();
        assertThat(failed.waitFor()).isEqualTo(1);
        assertThat(failed.getInputStream()).isEmpty();
        Files.delete(broken);
        run();
        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void aRunningServerKeepsItsJarsWhileUnusedOnesGo() throws Exception {
        Path served = lib(run());
        Process server = start("serve");
        assertThat(server.getInputStream().read()).isPositive();
        List<Path> later = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            age();
            later.add(lib(run()));
        }
        assertThat(served).exists();
        assertThat(later.get(0)).doesNotExist();
        assertThat(output(server)).contains("-XX:MaxRAMPercentage=50");
    }

    @Test
    void aReleaseOnlyRuns() throws Exception {
        Files.delete(root.resolve("pom.xml"));
        assertThat(lib(run())).isEqualTo(root.resolve("lib"));
        assertThat(root.resolve(".build")).doesNotExist();
    }

    /** Dates the last build before the sources. */
    private void age() throws IOException {
        Files.setLastModifiedTime(root.resolve(".build/current"), FileTime.fromMillis(0));
    }

    private int builds() throws IOException {
        return Files.readAllLines(root.resolve("builds")).size();
    }

    private void tool(String name, String script) throws IOException {
        Path file = Files.writeString(tools.resolve(name), "#!/bin/sh\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private List<String> run(String... arguments) throws Exception {
        return output(start(arguments));
    }

    private Process start(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(folder.resolve("link").toString()).directory(folder.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("JAVA_HOME", tools.getParent().toString());
        builder.environment().put("JAVA_OPTS", "-Xmx1g *");
        builder.environment().put("PATH", tools + ":" + System.getenv("PATH"));
        return builder.start();
    }

    private static List<String> output(Process process) throws Exception {
        process.getOutputStream().close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(errors).isZero();
        return out.lines().toList();
    }

    private static Path lib(List<String> javaArguments) {
        return Path.of(javaArguments.get(javaArguments.indexOf("-cp") + 1)).getParent();
    }
}
