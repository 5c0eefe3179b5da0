package dev.loam.server.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
    @Test
    void aJobsProgressIsDrawnAndThenWiped() {
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        try (ProgressDisplay display = new ProgressDisplay(new PrintStream(screen, true, UTF_8), true)) {
            display.progress().begin("Digging holes", 8);
            display.progress().advance(2);
            await().untilAsserted(() -> assertThat(screen.toString(UTF_8)).contains("Digging holes", "25%"));
        }
        assertThat(screen.toString(UTF_8)).endsWith(" \r");
    }
}
