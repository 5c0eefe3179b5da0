package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapFlagTest {
    @Test
    void theHeapIsHalfOfTheLimitThatWins() {
        assertThat(HeapFlag.of("serve", "--config", "../config/small.conf")).isEqualTo("-Xmx384m");
        assertThat(HeapFlag.of("serve", "--config=../config/small.conf", "--set", "memory.limit=512MiB"))
                .isEqualTo("-Xmx256m");
    }

    @Test
    void withNoLimitOrWithAMistakeThereIsNoFlag() {
        assertThat(HeapFlag.of("serve", "--config", "../config/loam.conf")).isEmpty();
        assertThat(HeapFlag.of("serve", "--set", "memory.limit=lots")).isEmpty();
        assertThat(HeapFlag.of("serve", "--memory")).isEmpty();
    }
}
