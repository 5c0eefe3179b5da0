package dev.loam.bench.rig;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Linux's CPU clock of another process: user and system time of all its threads, living or not. The JDK's own answer
 * comes in steps of 10 ms. Owned by the main thread.
 */
public final class CpuClock {
    private static final MethodHandle CLOCK_GETTIME = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("clock_gettime"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS));

    private final long pid;

    /** The last reading of each compiler thread, since the JVM ends those that it no longer needs. */
    private final Map<Path, Long> compilerNanos = new HashMap<>();

    CpuClock(long pid) {
        this.pid = pid;
    }

    /** In steps of 10 ms. */
    static double ownSeconds(long pid) throws IOException {
        return statSeconds(pid, 11);
    }

    /** The CPU of the children whose end this process has awaited, and of theirs, in steps of 10 ms. */
    public static double reapedSeconds(long pid) throws IOException {
        return statSeconds(pid, 13);
    }

    /** A user time and the system time that follows it, counting fields from after the name. */
    private static double statSeconds(long pid, int field) throws IOException {
        String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[field]) + Long.parseLong(fields[field + 1])) / 100.0;
    }

    Usage read() throws IOException {
        double compilerSeconds = compilerSeconds();
        return new Usage(System.nanoTime() / 1e9, processSeconds(), compilerSeconds);
    }

    private double processSeconds() {
        int clock = ~(int) pid << 3 | 2; // What clock_getcpuclockid returns.
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment time = arena.allocate(JAVA_LONG, 2);
            if ((int) CLOCK_GETTIME.invokeExact(clock, time) != 0) {
                throw new IOException("no such process");
            }
            return time.getAtIndex(JAVA_LONG, 0) + time.getAtIndex(JAVA_LONG, 1) / 1e9;
        } catch (Throwable e) {
            throw new BenchFailure("cannot read the server's CPU clock: " + e);
        }
    }

    private double compilerSeconds() throws IOException {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads) {
                try {
                    if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
                        String times = Files.readString(thread.resolve("schedstat"));
                        compilerNanos.put(thread, Long.parseLong(times.substring(0, times.indexOf(' '))));
                    }
                } catch (IOException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return compilerNanos.values().stream().mapToLong(Long::longValue).sum() / 1e9;
    }
}
