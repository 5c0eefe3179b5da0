package dev.loam.server.tools;

import java.io.IOException;

/** Why a job was refused, in one line that says what to do. */
public final class ToolException extends IOException {
    private static final long serialVersionUID = 1;

    public ToolException(String message) {
        super(message);
    }
}
