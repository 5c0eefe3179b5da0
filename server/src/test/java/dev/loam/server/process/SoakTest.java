package dev.loam.server.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.client.DisconnectedException;
import dev.loam.client.Disconnection;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Transport;
import dev.loam.protocol.v1.Disconnect;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Drives a server to its memory limit and back, over and over, while bots of every scenario
 * play. Teleporters and fliers alone would run a small machine out of CPU first, so settlers, who each stand in new
 * terrain, take up the rest. It runs once, or for {@code -Dloam.soak.seconds=N}.
 */
@Tag("system")
class SoakTest {
    private static final long LIMIT_BYTES = 1 << 30;
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("loam.soak.seconds", 0));
    private static final String MIX = "teleport=4,fly=10,crowd=30,build=4,stall=2,join=5 --rate 50 --seconds 15";
    private static final int FULL_RADIUS_CHUNKS = 8;
    private static final int SETTLERS_LOADING = 16;

    /** With fewer, the server is still warming up. */
    private static final int CYCLES_TO_JUDGE_TREND = 6;

    private record Peak(long residentBytes, long liveHeapBytes) {}

    private final long beganNanos = System.nanoTime();
    private final EventLoopGroup loops = Transport.newLoops("settlers", 1);
    private final Deque<WorldClient> settlers = new ArrayDeque<>();
    private long sites;
    private volatile boolean over;

    @TempDir
    Path scratch;

    @Test
    void atItsMemoryLimitTheServerShrinksViewsRefusesLoginsAndRecovers() throws Exception {
        try (MemoryLimit limit = MemoryLimit.of(LIMIT_BYTES);
                ServerProcess server = new ServerProcess(scratch)) {
            System.out.println(limit.cgroup().isPresent() ? "In a cgroup" : "With no cgroup");
            limit.applyTo(server);
            server.start(scratch.resolve("data"));
            Bots bots = new Bots(scratch.resolve("ledger"));
            CompletableFuture<Void> playing =
                    CompletableFuture.runAsync(() -> play(bots, server.data()), task -> new Thread(task).start());
            List<Peak> peaks = new ArrayList<>();
            try {
                do {
                    peaks.add(cycle(server));
                } while (System.nanoTime() - beganNanos < LENGTH.toNanos());
            } finally {
                over = true;
                assertThat(server.isAlive()).as(server.log()).isTrue();
                playing.join();
            }

            long edits = bots.verify(server.data());
            long peakBytes = server.memoryBytes("VmHWM");
            System.out.printf("%d edits verified; RSS was at most %d MiB%n", edits, peakBytes >> 20);
            assertThat(edits).isPositive();
            assertThat(peakBytes).isLessThan(LIMIT_BYTES * 9 / 10);
            if (peaks.size() >= CYCLES_TO_JUDGE_TREND) {
                assertThat(growth(peaks, Peak::residentBytes)).isLessThan(1.1);
                assertThat(growth(peaks, Peak::liveHeapBytes)).isLessThan(1.2);
            }
            assertThat(server.terminate()).isZero();
            assertThat(server.log()).doesNotContain("ERROR");
        } finally {
            loops.shutdownGracefully().await();
        }
    }

    private Peak cycle(ServerProcess server) throws Exception {
        Disconnection refusal = settleUntilRefused(server);
        assertThat(refusal.reason()).as("%s", refusal).isEqualTo(Disconnect.Reason.OVERLOADED);
        assertThat(refusal.detail()).contains("memory");
        Peak peak = new Peak(server.memoryBytes("VmRSS"), (long) server.metric("jvm_gc_live_data_size_bytes"));
        System.out.printf(
                "%4d s: %d players, RSS %d MiB, heap after the last full collection %d MiB%n",
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - beganNanos),
                (long) server.metric("loam_players"),
                peak.residentBytes >> 20,
                peak.liveHeapBytes >> 20);

        WorldClient witness = settlers.removeFirst();
        ServerProcess.await("a smaller view", () -> witness.viewDistance().getLoadRadius() < FULL_RADIUS_CHUNKS);
        settlers.forEach(WorldClient::close);
        settlers.clear();
        ServerProcess.await("a full view", () -> witness.viewDistance().getLoadRadius() == FULL_RADIUS_CHUNKS);
        witness.close();
        return peak;
    }

    /** Goes on until a login is refused while views are shrunk. */
    private Disconnection settleUntilRefused(ServerProcess server) throws IOException {
        Deque<WorldClient> loading = new ArrayDeque<>();
        while (true) {
            try {
                WorldClient settler = server.player("settler-" + settlers.size())
                        .loops(loops)
                        .light()
                        .start(Position.standingIn(new BlockPos(++sites * 1000, 64, 1_000_000)))
                        .connect()
                        .join();
                settlers.add(settler);
                loading.add(settler);
                if (loading.size() > SETTLERS_LOADING) {
                    loading.remove()
                            .wholeView()
                            .orTimeout(ServerProcess.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                            .join();
                }
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof DisconnectedException refused)) {
                    throw e;
                }
                if (refused.why().reason() != Disconnect.Reason.OVERLOADED
                        || server.metric("loam_view_radius_chunks") < FULL_RADIUS_CHUNKS) {
                    return refused.why();
                }
            }
        }
    }

    /** A wave that meets the limit is turned away, so no wave has to pass. */
    private void play(Bots bots, Path data) {
        for (int seed = 1; !over; seed++) {
            bots.run(data, MIX + " --grace 2 --sample 1 --seed " + seed);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
        }
    }

    /** The highest of the second half, over the highest of the first. */
    private static double growth(List<Peak> peaks, ToLongFunction<Peak> measure) {
        int half = peaks.size() / 2;
        return (double) highest(peaks.subList(half, peaks.size()), measure) / highest(peaks.subList(0, half), measure);
    }

    private static long highest(List<Peak> peaks, ToLongFunction<Peak> measure) {
        return peaks.stream().mapToLong(measure).max().orElseThrow();
    }
}
