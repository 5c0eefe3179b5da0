package dev.loam.server.world;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * All that a world is given of the machine that it runs on.
 *
 * @param wake asks, from any thread, for a step to be run soon
 * @param wallClock used only for the expiry of tickets
 * @param writer runs commits, of which the world has one in flight at a time
 * @param worldNames all the worlds that there are, whether or not they run here; in a cluster it changes
 * @param memory how many bytes of the heap the world may fill, which changes as other worlds come and go
 */
public record Surroundings(
        Runnable wake,
        InstantSource wallClock,
        Executor workers,
        int workerCount,
        Executor writer,
        List<? extends Audience> audiences,
        Set<String> worldNames,
        MeterRegistry meters,
        LongSupplier memory,
        int messagesPerSecond) {
    long memoryBytes() {
        return memory.getAsLong();
    }
}
