package dev.loam.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import dev.loam.protocol.admin.Json;
import dev.loam.server.config.ServerConfig.Log.Format;
import org.junit.jupiter.api.Test;

class LoggingTest {
    private static final String NAME = "ann\r\n2027 ERROR \033[2J\u2028\u200b$1\\";

    private final LoggingEvent event = new LoggingEvent(
            "", new LoggerContext().getLogger("test"), Level.WARN, "Kicked {}", new Exception(NAME), new Object[] {NAME
            });

    @Test
    void usersTextCannotStartAnEntryOrSteerATerminal() {
        String text = Logging.render(event, Format.TEXT);

        assertThat(text).doesNotContain("\r", "\033", "\u2028", "\u200b");
        assertThat(text.lines().filter(line -> !line.startsWith(" ")))
                .singleElement()
                .asString()
                .contains("Z WARN  Kicked ann\\u000d\\u000a2027");
    }

    @Test
    void aJsonEntryIsOneLineThatKeepsTheText() {
        String json = Logging.render(event, Format.JSON);

        assertThat(json).hasLineCount(1).doesNotContain("\033", "\u200b");
        assertThat(Json.read(json, Logging.Line.class).message()).isEqualTo("Kicked " + NAME);
        assertThat(Json.read(json, Logging.Line.class).exception()).contains("LoggingTest");
    }
}
