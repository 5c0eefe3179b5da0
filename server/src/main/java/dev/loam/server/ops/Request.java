package dev.loam.server.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.loam.protocol.Protocol;
import dev.loam.protocol.admin.Json;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;

/** One whole request, copied out of Netty's buffers. Its arguments may come in the query or in a JSON body. */
public final class Request {
    private static final String WORLD = "world";

    private final HttpMethod method;
    private final String path;
    private final Map<String, List<String>> query;
    private final String uri;
    private final String body;
    private final boolean relayed;

    /** Throws {@link IllegalArgumentException} if the URL is malformed. */
    Request(FullHttpRequest http) {
        this(http.method(), http.uri(), http.content().toString(UTF_8), false);
    }

    Request(HttpMethod method, String uri, String body, boolean relayed) {
        QueryStringDecoder url = new QueryStringDecoder(uri);
        this.method = method.equals(HttpMethod.HEAD) ? HttpMethod.GET : method;
        this.uri = uri;
        this.relayed = relayed;
        path = url.path();
        query = url.parameters();
        this.body = body.replaceFirst("^\uFEFF", "");
    }

    public String path() {
        return path;
    }

    /** The arguments, checked as {@link Arguments} says. */
    public <T extends Record> T as(Class<T> type) {
        JsonObject arguments = arguments();
        arguments.remove(WORLD);
        return Arguments.read(arguments, type);
    }

    HttpMethod method() {
        return method;
    }

    String uri() {
        return uri;
    }

    String body() {
        return body;
    }

    /** Whether another server passed it on. */
    boolean isRelayed() {
        return relayed;
    }

    String world() {
        JsonObject arguments = arguments();
        return arguments.has(WORLD) ? Arguments.text(WORLD, arguments.get(WORLD)) : Protocol.DEFAULT_WORLD;
    }

    private JsonObject arguments() {
        JsonObject arguments;
        try {
            arguments = body.isBlank() ? new JsonObject() : Json.read(body, JsonObject.class);
        } catch (JsonParseException e) {
            throw ApiException.badRequest("the body must be one JSON object");
        }
        query.forEach((name, values) -> {
            if (values.size() > 1 || arguments.has(name)) {
                throw ApiException.badRequest("'" + name + "' is given twice");
            }
            arguments.addProperty(name, values.get(0));
        });
        return arguments;
    }
}
