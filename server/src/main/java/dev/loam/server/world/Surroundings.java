package dev.loam.server.world;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/**
 * All that a world is given of the machine that it runs on.
 *
 * @param wake asks, from any thread, for a step to be run soon
 * @param wallClock used only for the expiry of tickets
 * @param writer runs commits, of which the world has one in flight at a time
 * @param worlds the server's worlds by name, which are all there by the first step
 * @param memoryBytes how much of the heap the world may fill
 */
public record Surroundings(
        Runnable wake,
        InstantSource wallClock,
        Executor workers,
        int workerCount,
        Executor writer,
        List<? extends Audience> audiences,
        Map<String, World> worlds,
        MeterRegistry meters,
        long memoryBytes,
        int messagesPerSecond) {}
