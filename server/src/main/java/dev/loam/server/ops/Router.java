package dev.loam.server.ops;

import dev.loam.server.storage.StorageException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which handler answers which path. A path under {@code /api/} needs the admin token; all others are open. */
public final class Router {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    private static final int MAX_ROUTINGS = 5;

    private final Map<String, Map<HttpMethod, Handler>> routes = new ConcurrentHashMap<>();

    /** May block. Returns a {@link Response}, or else a value to send as JSON. Refuses with {@link ApiException}. */
    public interface Handler {
        Object handle(Request request) throws IOException, StorageException;
    }

    public void get(String path, Handler handler) {
        add(HttpMethod.GET, path, handler);
    }

    public void post(String path, Handler handler) {
        add(HttpMethod.POST, path, handler);
    }

    public void delete(String path, Handler handler) {
        add(HttpMethod.DELETE, path, handler);
    }

    /** A POST that only the cluster's other servers can make. */
    void fromPeers(String path, Handler handler) {
        post(path, request -> request.isRelayed() ? handler.handle(request) : nothingAt(path));
    }

    Response answer(Request request) {
        Map<HttpMethod, Handler> methods = routes.get(request.path());
        if (methods == null) {
            return nothingAt(request.path());
        }
        Handler handler = methods.get(request.method());
        if (handler == null) {
            String allowed =
                    methods.keySet().stream().map(HttpMethod::name).sorted().collect(Collectors.joining(", "));
            return Response.error(HttpResponseStatus.METHOD_NOT_ALLOWED, request.path() + " takes " + allowed)
                    .with(HttpHeaderNames.ALLOW, allowed);
        }
        try {
            return route(request, handler);
        } catch (ApiException e) {
            return Response.error(e);
        } catch (IOException | StorageException e) {
            return Response.error(HttpResponseStatus.SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.error("{} {} failed", request.method(), request.path(), e);
            return Response.error(HttpResponseStatus.INTERNAL_SERVER_ERROR, "the request failed: see the server's log");
        }
    }

    /** A world or a player may move on while a request follows them, so it is routed afresh a few times. */
    private static Response route(Request request, Handler handler) throws IOException, StorageException {
        for (int attempt = 0; attempt < MAX_ROUTINGS; attempt++) {
            try {
                Object answer = handler.handle(request);
                return answer instanceof Response response ? response : Response.json(answer);
            } catch (Relay.Misdirected elsewhere) {
                Response answer = request.isRelayed()
                        ? Response.error(HttpResponseStatus.MISDIRECTED_REQUEST, "that is not on this server")
                        : Relay.forward(request, elsewhere.peer);
                if (answer != null) {
                    return answer;
                }
            }
        }
        throw ApiException.unavailable("the server that this is for did not take the request: try again");
    }

    boolean has(String path) {
        return routes.containsKey(path);
    }

    private static Response nothingAt(String path) {
        return Response.error(HttpResponseStatus.NOT_FOUND, "there is nothing at " + path);
    }

    private void add(HttpMethod method, String path, Handler handler) {
        routes.computeIfAbsent(path, key -> new ConcurrentHashMap<>()).put(method, handler);
    }
}
