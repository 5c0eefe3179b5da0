package dev.loam.server.auth;

/** A login is refused. The message holds nothing that the client sent, so it is fit for the client and for a log. */
public final class AuthException extends Exception {
    AuthException(String message) {
        super(message, null, false, false);
    }
}
