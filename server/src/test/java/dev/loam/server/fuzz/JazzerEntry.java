package dev.loam.server.fuzz;

import com.code_intelligence.jazzer.api.BugDetectors;
import dev.loam.protocol.admin.Hosts;
import java.nio.file.Path;

/** What Jazzer calls, by these names, in the process that {@link FuzzTest} starts for it. */
public final class JazzerEntry {
    private static Target target;

    private JazzerEntry() {}

    public static void fuzzerInitialize(String[] kindAndScratch) throws Exception {
        target = Target.Kind.valueOf(kindAndScratch[0]).open(Path.of(kindAndScratch[1]));
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        try (var unused = BugDetectors.allowNetworkConnections((host, port) -> Hosts.isLoopback(host))) {
            target.feed(input);
        }
    }

    public static void fuzzerTearDown() throws Exception {
        target.close();
    }
}
