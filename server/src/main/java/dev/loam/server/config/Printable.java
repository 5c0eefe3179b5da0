package dev.loam.server.config;

/** Makes configured text fit to show: one line, without the parts of a URL that may hold a secret. */
public final class Printable {
    private Printable() {}

    public static String of(String text) {
        return text.replaceAll("(?i)(password=)[^\\s']+", "$1***")
                .replaceAll("://\\S*@", "://***@")
                .replaceAll("(://[^\\s?#]*[?#])[^\\s\"]*", "$1***")
                .replaceAll("\\p{Cc}", " ");
    }
}
