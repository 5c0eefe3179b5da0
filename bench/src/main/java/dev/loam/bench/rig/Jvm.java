package dev.loam.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A child process, seen from outside. Owned by the main thread. */
public final class Jvm implements AutoCloseable {
    public static final Path HOME = Path.of(System.getProperty("java.home"));

    /** Live objects on the heap, and what is in use from malloc: direct buffers, RocksDB, zstd, zlib. */
    public record Weight(long heapBytes, long nativeBytes) {}

    private static boolean ending;

    private final Process process;
    private final Path log;
    private final CpuClock clock;
    private final long startNanos = System.nanoTime();
    private double readySeconds;

    /** Standard error goes to the log, and so does standard output unless it is to be read. */
    public Jvm(ProcessBuilder command, Path log, boolean readsOutput) throws IOException {
        this.log = log;
        command.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
        if (!readsOutput) {
            command.redirectOutput(command.redirectError());
        }
        process = start(command);
        clock = new CpuClock(process.pid());
    }

    /** Kills every process that this one has started, and lets no more start. Any thread may call. */
    public static synchronized void killAll() {
        ending = true;
        List<ProcessHandle> children = ProcessHandle.current().descendants().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
    }

    private static synchronized Process start(ProcessBuilder command) throws IOException {
        BenchFailure.require(!ending, "the run was interrupted");
        return command.start();
    }

    public Process process() {
        return process;
    }

    public void awaitReady(Waits.Condition ready) throws IOException {
        Waits.until(
                () -> {
                    requireAlive();
                    return ready.holds();
                },
                Duration.ofMillis(10),
                "the start of the server; see " + log);
        readySeconds = Waits.secondsSince(startNanos);
    }

    public double readySeconds() {
        return readySeconds;
    }

    public void requireAlive() {
        BenchFailure.require(process.isAlive(), "the process has ended; see %s", log);
    }

    public void awaitSuccess() {
        int status =
                Waits.get(process.onExit(), "the end of a process; see " + log).exitValue();
        BenchFailure.require(status == 0, "a process ended with status %d; see %s", status, log);
    }

    /** Totals since an arbitrary start. */
    public Usage usage() throws IOException {
        requireAlive();
        return clock.read();
    }

    public long peakResidentBytes() throws IOException {
        return sum(Files.readString(Path.of("/proc/" + process.pid() + "/status")), "VmHWM:\\s+(\\d+)") << 10;
    }

    /** Collects all garbage first. It needs a process for which {@link Setup#isWeighed} holds, and glibc. */
    public Weight weigh() throws IOException {
        // Dead buffers give their native memory back only after a collection has found them.
        jcmd("GC.run");
        String objects = jcmd("GC.class_histogram");
        long heap = sum(objects, "Total\\s+\\d+\\s+(\\d+)") - sum(objects, "(\\d+)\\s+\\S*jdk.internal.vm.Filler");

        String malloc = jcmd("System.native_heap_info");
        BenchFailure.require(malloc.contains("</heap>"), "weighing needs glibc's malloc_info, but got: %s", malloc);
        String totals = malloc.substring(malloc.lastIndexOf("</heap>"));
        long inUse = sum(totals, "type=\"(?:current|mmap)\"[^>]* size=\"(\\d+)")
                - sum(totals, "type=\"(?:fast|rest)\"[^>]* size=\"(\\d+)");
        // The compiler's scratch space comes and goes by tens of megabytes, and has nothing to do with terrain.
        long compiler = sum(
                jcmd("VM.native_memory", "summary", "scale=1"),
                "(?:Arena Chunk|Compiler) \\(reserved=\\d+, committed=(\\d+)");
        return new Weight(heap, inUse - compiler);
    }

    public String jcmd(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(HOME.resolve("bin/jcmd").toString(), "" + process.pid()));
        command.addAll(List.of(arguments));
        Process jcmd = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
        BenchFailure.require(Waits.get(jcmd.onExit(), "jcmd").exitValue() == 0, "jcmd failed: %s", output);
        return output;
    }

    /** Asks first, so that a server can save. */
    @Override
    public void close() {
        process.destroy();
        if (process.onExit()
                .completeOnTimeout(process, 30, TimeUnit.SECONDS)
                .join()
                .isAlive()) {
            process.destroyForcibly();
        }
    }

    private static long sum(String text, String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }
}
