package dev.loam.server.storage;

/** The store as a whole cannot be reached, so no smaller request would fare better. */
public final class UnreachableException extends StorageException {
    private static final long serialVersionUID = 1;

    public UnreachableException(String message) {
        super(message);
    }
}
