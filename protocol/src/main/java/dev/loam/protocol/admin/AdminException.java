package dev.loam.protocol.admin;

import java.io.IOException;

/** The server could not be found or reached, or it refused. The message is one line for the user. */
public final class AdminException extends IOException {
    private final int status;

    AdminException(String message) {
        this(0, message);
    }

    public AdminException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** The HTTP status of a refusal, or 0 if there was none. */
    public int status() {
        return status;
    }
}
