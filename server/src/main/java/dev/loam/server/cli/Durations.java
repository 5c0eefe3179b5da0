package dev.loam.server.cli;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigValueFactory;
import java.time.Duration;
import picocli.CommandLine.TypeConversionException;

/** Lengths of time, written as in the configuration. */
final class Durations {
    private Durations() {}

    static Duration parse(String text) {
        String usage = "'" + text + "' is not a length of time such as 90s, 15m, 24h or 7d";
        if (!text.matches(".*[a-z]")) {
            throw new TypeConversionException(usage); // HOCON would take a bare number for milliseconds.
        }
        try {
            return ConfigValueFactory.fromAnyRef(text).atKey("time").getDuration("time");
        } catch (ConfigException e) {
            throw new TypeConversionException(usage);
        }
    }

    static String format(long seconds) {
        return "%d:%02d:%02d".formatted(seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
}
