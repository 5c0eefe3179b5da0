package dev.loam.server.api;

/** Thrown by a callback to say no. What the callback did is undone, and nothing is logged. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The player, or the operator who asks, is shown the first 256 characters of the reason. */
    public Refusal(String reason) {
        super(reason, null, false, false);
    }
}
