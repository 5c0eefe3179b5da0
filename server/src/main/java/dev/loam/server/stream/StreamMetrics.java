package dev.loam.server.stream;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** The meters of the streams, which all loops share. */
public final class StreamMetrics {
    final LongAdder inFlightBytes = new LongAdder();

    private final Map<String, OfWorld> worlds = new HashMap<>();

    public StreamMetrics(List<String> worldNames, MeterRegistry registry) {
        worldNames.forEach(name -> worlds.put(name, new OfWorld(name, registry)));
        Gauge.builder("loam.in.flight.bytes", inFlightBytes::sum)
                .description("Bytes sent to players and not yet credited")
                .register(registry);
    }

    OfWorld of(String world) {
        return Objects.requireNonNull(worlds.get(world));
    }

    static final class OfWorld {
        final Counter chunksSent;
        final Counter tilesSent;
        final Counter chunksResent;
        final Counter chunksOffered;
        final Counter chunksFetched;
        final Counter bytesSent;

        private final Timer viewTime;

        private OfWorld(String world, MeterRegistry registry) {
            Tags tags = Tags.of("world", world);
            chunksSent = Counter.builder("loam.chunks.sent")
                    .description("Chunks sent to clients, far tiles included")
                    .tags(tags)
                    .register(registry);
            tilesSent = Counter.builder("loam.tiles.sent")
                    .description("Far tiles sent to clients")
                    .tags(tags)
                    .register(registry);
            chunksResent = Counter.builder("loam.chunks.resent")
                    .description("Times that a link had no room for a delta, so that its chunk had to go again")
                    .tags(tags)
                    .register(registry);
            chunksOffered = Counter.builder("loam.chunks.offered")
                    .description("Chunks whose hashes were offered to clients that keep chunks")
                    .tags(tags)
                    .register(registry);
            chunksFetched = Counter.builder("loam.chunks.fetched")
                    .description("Offered chunks that the client lacked")
                    .tags(tags)
                    .register(registry);
            bytesSent = Counter.builder("loam.sent.bytes")
                    .description("Bytes sent to players, before TLS")
                    .tags(tags)
                    .register(registry);
            viewTime = Timer.builder("loam.view.complete")
                    .description("Time from a login or a far teleport until the whole view was sent")
                    .tags(tags)
                    .serviceLevelObjectives(LongStream.of(10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
                            .mapToObj(Duration::ofMillis)
                            .toArray(Duration[]::new))
                    .register(registry);
        }

        void viewCompleted(long nanos) {
            viewTime.record(nanos, TimeUnit.NANOSECONDS);
        }
    }
}
