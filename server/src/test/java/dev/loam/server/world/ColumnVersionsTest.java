package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ColumnPos;
import org.junit.jupiter.api.Test;

class ColumnVersionsTest {
    @Test
    void aChangeIsNotLostWhenThereAreTooManyToRemember() {
        ColumnVersions versions = new ColumnVersions(-5);
        long before = versions.of(new ColumnPos(0, 0));
        for (int x = 0; x < 2 * ColumnVersions.MAX_COLUMNS; x++) {
            versions.raise(new ColumnPos(x, 0));
            assertThat(versions.of(new ColumnPos(0, 0))).isGreaterThan(before);
        }
    }
}
