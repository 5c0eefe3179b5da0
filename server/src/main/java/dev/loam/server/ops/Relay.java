package dev.loam.server.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.protocol.admin.Json;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries a request that is another server's business to that server, and its answer back. */
final class Relay {
    private static final Duration TIMEOUT = Duration.ofSeconds(50);

    private record Call(String method, String uri, String body) {}

    private record Answer(int status, Map<String, String> headers, String body) {}

    /** Ends a handler, and has the whole request carried out by another server. */
    static final class Misdirected extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Peers.Peer peer;

        Misdirected(Peers.Peer peer) {
            super(null, null, false, false);
            this.peer = peer;
        }
    }

    private Relay() {}

    /** Null if the request was not carried out, and should be routed afresh. */
    static @Nullable Response forward(Request request, Peers.Peer peer) throws IOException {
        return forward(request, peer, TIMEOUT);
    }

    static @Nullable Response forward(Request request, Peers.Peer peer, Duration timeout) throws IOException {
        Call call = new Call(request.method().name(), request.uri(), request.body());
        byte[] reply = peer.call(Json.write(call).getBytes(UTF_8), timeout);
        if (reply == null) {
            return null;
        }
        Answer answer = Json.read(new String(reply, UTF_8), Answer.class);
        if (answer.status == HttpResponseStatus.MISDIRECTED_REQUEST.code()) {
            return null;
        }
        Response response = Response.of("", Base64.getDecoder().decode(answer.body));
        response.http().setStatus(HttpResponseStatus.valueOf(answer.status));
        answer.headers.forEach(response::with);
        return response;
    }

    static Request unpack(byte[] bytes) {
        Call call = Json.read(new String(bytes, UTF_8), Call.class);
        return new Request(HttpMethod.valueOf(call.method), call.uri, call.body, true);
    }

    static byte[] pack(Response response) {
        Map<String, String> headers = new LinkedHashMap<>();
        response.http().headers().forEach(header -> headers.put(header.getKey(), header.getValue()));
        String body = Base64.getEncoder()
                .encodeToString(ByteBufUtil.getBytes(response.http().content()));
        return Json.write(new Answer(response.http().status().code(), headers, body))
                .getBytes(UTF_8);
    }
}
