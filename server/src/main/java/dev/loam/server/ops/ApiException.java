package dev.loam.server.ops;

import io.netty.handler.codec.http.HttpResponseStatus;

/** Ends a request with a status, and with one line that says why. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public ApiException(HttpResponseStatus status, String message) {
        super(message);
        this.status = status.code();
    }

    public static ApiException badRequest(String message) {
        return new ApiException(HttpResponseStatus.BAD_REQUEST, message);
    }

    static ApiException notFound(String message) {
        return new ApiException(HttpResponseStatus.NOT_FOUND, message);
    }

    /** The request is sound, but the state of the server rules it out. */
    public static ApiException conflict(String message) {
        return new ApiException(HttpResponseStatus.CONFLICT, message);
    }

    /** The same request may work later. */
    public static ApiException unavailable(String message) {
        return new ApiException(HttpResponseStatus.SERVICE_UNAVAILABLE, message);
    }

    public int status() {
        return status;
    }
}
