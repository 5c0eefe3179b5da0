package dev.loam.server.world;

/** An operator's request was turned down, and changed nothing. The message says why. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean temporary;

    RefusedException(String message, boolean temporary) {
        super(message);
        this.temporary = temporary;
    }

    /** Whether the same request may work later. */
    public boolean isTemporary() {
        return temporary;
    }
}
