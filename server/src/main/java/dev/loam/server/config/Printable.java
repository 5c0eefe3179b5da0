package dev.loam.server.config;

import java.util.regex.Pattern;

/** Makes configured text fit to show: one line, without the parts of a URL that may hold a secret. */
public final class Printable {
    private static final Pattern PASSWORD = Pattern.compile("(?i)(password=)[^\\s']+");
    private static final Pattern USER = Pattern.compile("://\\S*@");
    private static final Pattern QUERY = Pattern.compile("(://[^\\s?#]*[?#])[^\\s\"]*");
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Printable() {}

    public static String of(String text) {
        String shown = PASSWORD.matcher(text).replaceAll("$1***");
        shown = USER.matcher(shown).replaceAll("://***@");
        shown = QUERY.matcher(shown).replaceAll("$1***");
        return CONTROL.matcher(shown).replaceAll(" ");
    }
}
