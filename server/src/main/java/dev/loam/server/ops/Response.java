package dev.loam.server.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.Json;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** One answer, sent once. A handler returns this only for something other than JSON with status 200. */
public final class Response {
    private static final long LARGEST_EXACT_DOUBLE = (1L << 53) - 1;

    private final FullHttpResponse http;

    private Response(int status, String contentType, byte[] body) {
        http = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), Unpooled.wrappedBuffer(body));
        http.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, contentType)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .set("x-content-type-options", "nosniff");
    }

    public static Response of(String contentType, byte[] body) {
        return new Response(HttpResponseStatus.OK.code(), contentType, body);
    }

    static Response empty(HttpResponseStatus status) {
        Response response = new Response(status.code(), "", new byte[0]);
        response.http.headers().remove(HttpHeaderNames.CONTENT_TYPE);
        return response;
    }

    static Response json(Object value) {
        return json(HttpResponseStatus.OK.code(), value);
    }

    static Response error(ApiException failure) {
        return json(failure.status(), new AdminClient.Failure(failure.getMessage()));
    }

    static Response error(HttpResponseStatus status, String message) {
        return error(new ApiException(status, message));
    }

    public Response with(CharSequence header, String value) {
        http.headers().set(header, value);
        return this;
    }

    <T> T read(Class<T> type) {
        return Json.read(http.content().toString(UTF_8), type);
    }

    FullHttpResponse http() {
        return http;
    }

    private static Response json(int status, Object value) {
        StringWriter text = new StringWriter();
        Json.GSON.toJson(value, value.getClass(), new ExactWriter(text));
        return new Response(status, "application/json", (text + "\n").getBytes(UTF_8));
    }

    /** JavaScript and jq would round a larger number, so it goes as a string of digits. */
    private static final class ExactWriter extends JsonWriter {
        ExactWriter(Writer out) {
            super(out);
        }

        @Override
        public JsonWriter value(long number) throws IOException {
            boolean exact = number >= -LARGEST_EXACT_DOUBLE && number <= LARGEST_EXACT_DOUBLE;
            return exact ? super.value(number) : value(Long.toString(number));
        }

        @Override
        public JsonWriter value(@Nullable Number number) throws IOException {
            return number instanceof Long whole ? value(whole.longValue()) : super.value(number);
        }
    }
}
