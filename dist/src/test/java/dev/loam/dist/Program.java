package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Another process, with its output in files. Closing it stops it, if it still runs. */
final class Program implements AutoCloseable {
    static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    private final Path out = Files.createTempFile("loam", ".out");
    private final Path errors = Files.createTempFile("loam", ".err");
    private final List<String> command;
    private final Process process;

    Program(ProcessBuilder builder) throws IOException {
        command = builder.command();
        process = builder.redirectOutput(out.toFile())
                .redirectError(errors.toFile())
                .start();
    }

    /** Runs a command that must succeed, and returns what it printed. */
    static String run(ProcessBuilder builder) throws IOException {
        try (Program program = new Program(builder)) {
            program.expect(0);
            return Files.readString(program.out).strip();
        }
    }

    static String run(String... command) throws IOException {
        return run(new ProcessBuilder(command));
    }

    void expect(int status) throws IOException {
        int actual = process.onExit().orTimeout(15, TimeUnit.MINUTES).join().exitValue();
        assertThat(actual)
                .as("the status of %s, which printed:%n%s%s", command, Files.readString(out), errors())
                .isEqualTo(status);
    }

    String errors() throws IOException {
        return Files.readString(errors);
    }

    /** Sends SIGTERM. */
    void terminate() {
        process.destroy();
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().completeOnTimeout(process, 15, TimeUnit.SECONDS).join().destroyForcibly();
        Files.delete(out);
        Files.delete(errors);
    }
}
