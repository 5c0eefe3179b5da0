package dev.loam.server.embed;

import org.jspecify.annotations.Nullable;

/** Why a server or a world could not be opened, in one line that says what to do. */
public final class StartException extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean misconfigured;

    private StartException(String message, @Nullable Throwable cause, boolean misconfigured) {
        super(message, cause);
        this.misconfigured = misconfigured;
    }

    public static StartException failed(String message, @Nullable Throwable cause) {
        return new StartException(message, cause, false);
    }

    static StartException misconfigured(String message) {
        return new StartException(message, null, true);
    }

    /** Whether the settings are at fault, and not the machine or the data. */
    public boolean isMisconfigured() {
        return misconfigured;
    }
}
