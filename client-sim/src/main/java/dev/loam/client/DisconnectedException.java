package dev.loam.client;

/** Fails a future whose connection ended first. An edit that fails so may or may not have been committed. */
public final class DisconnectedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Disconnection why;

    DisconnectedException(Disconnection why) {
        super(why.toString());
        this.why = why;
    }

    public Disconnection why() {
        return why;
    }
}
