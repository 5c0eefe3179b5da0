package dev.loam.server.storage;

import org.jspecify.annotations.Nullable;

/** The stored bytes are not what was written. */
public final class CorruptionException extends StorageException {
    private static final long serialVersionUID = 1;

    public CorruptionException(String message) {
        super(message);
    }

    public CorruptionException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
