package dev.loam.server.config;

/** The configuration cannot be used. The message is one line that says which key, where it was set, and why. */
public final class ConfigException extends RuntimeException {
    public ConfigException(String message) {
        super(Printable.of(message));
    }
}
