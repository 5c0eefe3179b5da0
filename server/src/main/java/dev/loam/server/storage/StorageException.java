package dev.loam.server.storage;

import org.jspecify.annotations.Nullable;

/** A read or write that did not succeed. Trying again may, unless this is a {@link CorruptionException}. */
public class StorageException extends Exception {
    private static final long serialVersionUID = 1;

    public StorageException(String message) {
        super(message);
    }

    public StorageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
