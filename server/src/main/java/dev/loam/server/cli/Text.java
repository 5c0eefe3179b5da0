package dev.loam.server.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps users' text from forging a line of output, or from steering a terminal. */
final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Text() {}

    /** Writes each control character as JSON would, so it may be applied to a line of JSON too. */
    static String escape(String text) {
        return CONTROL.matcher(text).replaceAll(found -> {
            StringBuilder escaped = new StringBuilder();
            found.group().chars().forEach(unit -> escaped.append("\\u%04x".formatted(unit)));
            return Matcher.quoteReplacement(escaped.toString());
        });
    }
}
