package dev.loam.server.net;

import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import java.util.function.Consumer;

/** What the WebSocket port serves beside its socket. */
public interface Site {
    /** Called on a game loop, so it must not block. The request is valid during the call. Replies once, from any thread. */
    void serve(FullHttpRequest request, Consumer<FullHttpResponse> reply);
}
