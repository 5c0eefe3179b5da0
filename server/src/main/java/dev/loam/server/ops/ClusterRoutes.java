package dev.loam.server.ops;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lists the servers of a cluster, and drains this one. */
public final class ClusterRoutes {
    /** The state is serving, standby, drained, leaving, silent, or command for an offline command that has a world. */
    public record Server(String name, String address, String state, List<String> worlds, int players, boolean self) {}

    public record Listing(List<Server> servers) {}

    public record Move(String world, String to) {}

    public record Drained(List<Move> moved, double seconds) {}

    /** The methods refuse with {@link ApiException}. */
    public interface Controls {
        List<Server> servers();

        /** Returns once other servers run all this one's worlds. */
        List<Move> drain();

        void resume();
    }

    private ClusterRoutes() {}

    public static void addTo(Router router, Supplier<Controls> cluster) {
        router.get("/api/servers", request -> new Listing(cluster.get().servers()));
        router.post("/api/drain", request -> {
            long startNanos = System.nanoTime();
            List<Move> moved = cluster.get().drain();
            return new Drained(moved, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos) / 1e3);
        });
        router.delete("/api/drain", request -> {
            cluster.get().resume();
            return Map.of();
        });
    }
}
