package dev.loam.server.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A limit on a server's memory. Where this process may make a version 1 cgroup beneath its own, the kernel enforces it
 * and the server must find it for itself. Elsewhere the server is only told of it.
 */
record MemoryLimit(long bytes, Optional<Path> cgroup) implements AutoCloseable {
    private static final String CONTROLLER = ":memory:";

    static MemoryLimit of(long bytes) throws IOException {
        Optional<Path> cgroup = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .filter(line -> line.contains(CONTROLLER))
                .map(line -> Path.of("/sys/fs/cgroup/memory", line.split(CONTROLLER, 2)[1]))
                .filter(Files::isWritable)
                .map(own -> own.resolve("loam-soak-" + ProcessHandle.current().pid()))
                .findAny();
        if (cgroup.isPresent()) {
            Files.writeString(Files.createDirectory(cgroup.get()).resolve("memory.limit_in_bytes"), bytes + "\n");
        }
        return new MemoryLimit(bytes, cgroup);
    }

    void applyTo(ServerProcess server) {
        if (cgroup.isPresent()) {
            String members = cgroup.get().resolve("cgroup.procs").toString();
            server.runUnder(List.of("sh", "-c", "echo $$ >\"$0\" && exec \"$@\"", members), "");
        } else {
            server.runUnder(List.of("env", "LOAM_MEMORY_LIMIT=" + bytes), "-XX:MaxRAM=" + bytes);
        }
    }

    @Override
    public void close() throws IOException {
        if (cgroup.isPresent()) {
            Files.delete(cgroup.get());
        }
    }
}
