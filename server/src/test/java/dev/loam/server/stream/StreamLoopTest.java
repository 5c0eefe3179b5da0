package dev.loam.server.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamLoopTest {
    private final Queue<Runnable> afterReading = new ArrayDeque<>();
    private final StreamMetrics metrics = new StreamMetrics(List.of("main"), new SimpleMeterRegistry());
    private final StreamLoop loop = new StreamLoop(Runnable::run, afterReading::add, () -> 0, metrics, 1 << 20);
    private final List<Integer> told = new ArrayList<>();
    private int delivered;

    @Test
    void muchNewsIsToldInOrderWithReadsInBetween() {
        deliver(3000);
        deliver(1);
        assertThat(told).hasSize(1024);
        while (!afterReading.isEmpty()) {
            afterReading.remove().run();
        }
        assertThat(told).hasSize(3001).isSorted();
    }

    @Test
    void newsThatComesFasterThanASliceARoundDoesNotPileUp() {
        for (int round = 0; round < 50; round++) {
            deliver(5000);
            afterReading.remove().run();
        }
        assertThat(delivered - told.size()).isLessThan(8 * 5000);
    }

    private void deliver(int count) {
        loop.deliver(IntStream.range(delivered, delivered + count)
                .<Runnable>mapToObj(number -> () -> told.add(number))
                .toList());
        delivered += count;
    }
}
