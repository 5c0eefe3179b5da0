package dev.loam.sim.report;

import org.jspecify.annotations.Nullable;

/** One point of a run's timeline: rates and percentiles since the point before. Null means that nothing was timed. */
public record Second(
        double seconds,
        int bots,
        double chunksPerSecond,
        double megabytesPerSecond,
        double changesPerSecond,
        @Nullable Double missingChunkFraction,
        @Nullable Double viewCompleteP99Ms,
        @Nullable Double editAckP99Ms,
        @Nullable Double pingP99Ms,
        @Nullable Double crowdGapMaxMs,
        @Nullable Double simLagP99Ms) {}
