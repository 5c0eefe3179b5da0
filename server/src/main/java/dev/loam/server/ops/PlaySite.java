package dev.loam.server.ops;

import dev.loam.server.auth.TokenIssuer;
import dev.loam.server.net.Site;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The browser client's files, which are open to all, and the links that log in to it. Thread-safe. */
public final class PlaySite implements Site, AutoCloseable {
    private static final String LOGIN = "/play/login";

    /** The zstd decoder is WebAssembly, in a data URL. */
    private static final String POLICY =
            "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self' data:";

    public record Order(String name, @Nullable List<String> scopes) {}

    private final Router routes = new Router();

    /** Only a login blocks, while it asks the server that made its link. */
    private final Lane logins = new Lane("loam-play-login", 2);

    private final Links links;
    private final TokenIssuer issuer;
    private final String policy;

    /** A cluster may send the page to any server's socket, even one that starts after the page has loaded. */
    public PlaySite(TokenIssuer issuer, Peers peers, boolean inCluster) {
        links = new Links(peers);
        this.issuer = issuer;
        policy = inCluster ? POLICY + " ws: wss:" : POLICY;
        routes.post(LOGIN, links::logIn);
        routes.get("/", request -> redirect("play"));
        routes.get("/play/", request -> redirect("../play"));
    }

    /** Adds to the admin API. */
    public void addTo(Router api) {
        api.post("/api/play/link", request -> link(request.as(Order.class)));
        api.fromPeers(LOGIN, links::logIn);
    }

    /** Unless told otherwise, the player may edit and fly. */
    public Links.Link link(Order order) {
        List<String> scopes = Objects.requireNonNullElse(order.scopes, List.of("edit", "fly"));
        String token = TokenRoutes.issue(issuer, new TokenRoutes.Order(List.of(order.name), scopes, null))
                .tokens()
                .get(0);
        return links.make(token, System.nanoTime());
    }

    public static String url(String origin, Links.Link link) {
        return origin + "/play#code=" + link.code();
    }

    @Override
    public void serve(FullHttpRequest http, Consumer<FullHttpResponse> reply) {
        Consumer<Response> guarded = response -> reply.accept(response.with("content-security-policy", policy)
                .with("referrer-policy", "no-referrer")
                .http());
        Request request = Connection.parse(http);
        if (request == null) {
            guarded.accept(Response.error(HttpResponseStatus.BAD_REQUEST, "the request is malformed"));
            return;
        }
        if (request.path().equals(LOGIN)) {
            logins.run(() -> routes.answer(request), guarded);
            return;
        }
        String heldTag = http.headers().get(HttpHeaderNames.IF_NONE_MATCH, "");
        var unused = PlayFiles.all().whenComplete((files, failure) -> {
            if (failure != null) {
                guarded.accept(
                        Response.error(HttpResponseStatus.INTERNAL_SERVER_ERROR, "the page's files cannot be read"));
                return;
            }
            PlayFiles.File file = request.method().equals(HttpMethod.GET) ? files.get(request.path()) : null;
            guarded.accept(file == null ? routes.answer(request) : answer(file, heldTag));
        });
    }

    @Override
    public void close() {
        logins.close();
    }

    private static Response answer(PlayFiles.File file, String heldTag) {
        Response response = heldTag.equals(file.tag())
                ? Response.empty(HttpResponseStatus.NOT_MODIFIED)
                : Response.of(file.type(), file.bytes());
        return response.with(HttpHeaderNames.CACHE_CONTROL, "no-cache").with(HttpHeaderNames.ETAG, file.tag());
    }

    private static Response redirect(String to) {
        return Response.empty(HttpResponseStatus.FOUND).with(HttpHeaderNames.LOCATION, to);
    }
}
