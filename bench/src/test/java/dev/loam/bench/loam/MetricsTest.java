package dev.loam.bench.loam;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MetricsTest {
    @Test
    void aQuantileOfAWindowIsBoundedByItsBucketAndIgnoresEarlierSamples() {
        Metrics window = histogram(1090, 1099, 1100).minus(histogram(1000, 1000, 1000));
        assertThat(window.quantileBound("loam_tick_seconds", 0.9)).isEqualTo(0.001);
        assertThat(window.quantileBound("loam_tick_seconds", 0.99)).isEqualTo(0.025);
        assertThat(window.quantileBound("loam_tick_seconds", 1)).isInfinite();
    }

    private static Metrics histogram(int fast, int fair, int all) {
        return Metrics.parse("""
                # TYPE loam_tick_seconds histogram
                loam_tick_seconds_bucket{world="main",le="0.001"} %d
                loam_tick_seconds_bucket{world="main",le="0.025"} %d
                loam_tick_seconds_bucket{world="main",le="+Inf"} %d
                loam_tick_seconds_count{world="main"} %d
                """.formatted(fast, fair, all, all));
    }
}
