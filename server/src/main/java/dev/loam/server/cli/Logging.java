package dev.loam.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.loam.protocol.admin.Json;
import dev.loam.server.config.ServerConfig.Log.Format;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Sends the log to standard error. Logback finds this as a service, which spares each start the parsing of XML. */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static volatile Format format = Format.TEXT;

    record Line(
            String time,
            String level,
            String logger,
            String thread,
            String message,
            @Nullable String exception) {}

    static void use(Format chosen) {
        format = chosen;
    }

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        if (System.getProperty("logback.configurationFile") != null
                || Logging.class.getResource("/logback.xml") != null) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY; // A program that embeds Loam keeps its own set-up.
        }
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setCharset(UTF_8);
        encoder.setLayout(new LayoutBase<>() {
            @Override
            public String doLayout(ILoggingEvent event) {
                return render(event, format);
            }
        });
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(loggers);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();
        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.INFO);
        root.addAppender(console);
        loggers.getLogger("com.zaxxer.hikari").setLevel(Level.OFF); // Loam reports an outage once, in its own words.
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    static String render(ILoggingEvent event, Format format) {
        Line line = new Line(
                TIME.format(event.getInstant()),
                event.getLevel().toString(),
                event.getLoggerName(),
                event.getThreadName(),
                String.valueOf(event.getFormattedMessage()),
                event.getThrowableProxy() == null ? null : ThrowableProxyUtil.asString(event.getThrowableProxy()));
        if (format == Format.JSON) {
            return Text.escape(Json.write(line)) + "\n";
        }
        StringBuilder text =
                new StringBuilder("%s %-5s %s\n".formatted(line.time(), line.level(), Text.escape(line.message())));
        if (line.exception() != null) {
            // Indented, so that no part of an exception's message can pass for an entry.
            line.exception()
                    .lines()
                    .forEach(part -> text.append("    " + Text.escape(part.replace("\t", "  ")) + "\n"));
        }
        return text.toString();
    }
}
