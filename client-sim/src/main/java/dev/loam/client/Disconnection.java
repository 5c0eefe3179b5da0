package dev.loam.client;

import dev.loam.protocol.v1.Disconnect;
import java.util.Locale;

/** Why a connection ended. The reason is unspecified unless the cause is {@link Cause#SERVER}. */
public record Disconnection(Cause cause, Disconnect.Reason reason, String detail) {
    public enum Cause {
        /** The client was closed. */
        CLOSED,
        /** The server said goodbye, with a reason. */
        SERVER,
        /** The server sent the player to another. */
        REDIRECTED,
        /** The connection could not be made, or broke. */
        NETWORK,
        /** The server broke the protocol. */
        BAD_SERVER,
        /** The listener or the client itself threw. */
        CLIENT_FAULT
    }

    Disconnection(Cause cause, String detail) {
        this(cause, Disconnect.Reason.REASON_UNSPECIFIED, detail);
    }

    /** One word to count by: the server's reason if it gave one, or else the cause. */
    public String label() {
        return (cause == Cause.SERVER ? reason.name() : cause.name()).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return label() + ": " + detail;
    }
}
