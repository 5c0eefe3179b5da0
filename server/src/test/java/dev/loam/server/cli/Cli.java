package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.protocol.admin.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs {@code loam} in this process, on one data folder. A line is split at spaces; further arguments are not. */
public record Cli(Path data) {
    record Result(int status, String out, String err) {}

    Result run(String line, Object... more) {
        String[] args = Stream.of(line.split(" "), more, new Object[] {"--data", data})
                .flatMap(Stream::of)
                .map(Object::toString)
                .toArray(String[]::new);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine(args)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(args);
        return new Result(status, out.toString().strip(), err.toString().strip());
    }

    /** What a command that must succeed prints. */
    public String ok(String line, Object... more) {
        Result result = run(line, more);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    JsonObject json(String line, Object... more) {
        return Json.read(ok(line + " --json", more), JsonObject.class);
    }

    /** The one line that a command that must fail prints. */
    String fails(int status, String line, Object... more) {
        Result result = run(line, more);
        assertThat(result.status()).as(result.toString()).isEqualTo(status);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("loam: ").hasLineCount(1);
        return result.err();
    }
}
