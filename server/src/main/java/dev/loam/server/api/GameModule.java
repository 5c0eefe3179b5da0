package dev.loam.server.api;

/**
 * A game, or part of one. {@link java.util.ServiceLoader} finds it, and each world gets an instance of its own.
 *
 * <p>A callback is all or nothing. If it throws, what it did to the world is undone; the module's own fields are not.
 */
public interface GameModule {
    /** Up to 20 lower-case letters and digits. It names the module's settings and tickets, and the module in the log. */
    String name();

    /** Runs once, before the world opens. */
    void setUp(Setup setup);
}
