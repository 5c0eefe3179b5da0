package dev.loam.protocol;

/** Bytes or values that break the protocol. The message names the cause and never quotes the input's text. */
public final class ProtocolException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ProtocolException(String message) {
        super(message);
    }

    public ProtocolException(String message, Throwable cause) {
        super(message, cause);
    }
}
