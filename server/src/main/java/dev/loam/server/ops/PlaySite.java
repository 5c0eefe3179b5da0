package dev.loam.server.ops;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.loam.protocol.v1.ClientMessage;
import dev.loam.protocol.v1.ServerMessage;
import dev.loam.server.auth.TokenIssuer;
import dev.loam.server.net.Site;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The browser client's files, which are open to all, and the links that log in to it. Thread-safe. */
public final class PlaySite implements Site, AutoCloseable {
    private static final String PAGE = "/play";
    private static final Pattern FILE = Pattern.compile("/play(?:/\\w[\\w.-]{0,63}){1,8}\\.(\\w+)");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript; charset=utf-8", "css", "text/css; charset=utf-8", "svg", "image/svg+xml");

    /** The zstd decoder is WebAssembly, in a data URL. */
    private static final String POLICY =
            "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self' data:";

    public record Order(String name, @Nullable List<String> scopes) {}

    public record Link(String code) {}

    record Login(String token) {}

    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    private record File(String type, byte[] bytes, String tag) {
        File(String type, byte[] bytes) {
            this(type, bytes, "\"" + bytes.length + "." + Integer.toHexString(Arrays.hashCode(bytes)) + "\"");
        }
    }

    private final Lane lane = new Lane("loam-play", 1);
    private final Router routes = new Router();
    private final Links links = new Links();
    private final TokenIssuer issuer;
    private final String policy;

    /** Those that have been asked for. The jar bounds them. */
    private final Map<String, File> files = new ConcurrentHashMap<>();

    /** A cluster may send the page to any server's socket, even one that starts after the page has loaded. */
    public PlaySite(TokenIssuer issuer, boolean inCluster) {
        this.issuer = issuer;
        policy = inCluster ? POLICY + " ws: wss:" : POLICY;
        routes.post("/play/login", request -> new Login(links.redeem(request.as(Link.class).code, System.nanoTime())));
        routes.get("/play/protocol.binpb", request -> Response.of("application/octet-stream", schema()));
        routes.get("/", request -> redirect("play"));
        routes.get("/play/", request -> redirect("../play"));
    }

    /** Adds to the admin API. */
    public void addTo(Router api) {
        api.post("/api/play/link", request -> link(request.as(Order.class)));
    }

    /** Unless told otherwise, the player may edit and fly. */
    public Link link(Order order) {
        List<String> scopes = Objects.requireNonNullElse(order.scopes, List.of("edit", "fly"));
        String token = TokenRoutes.issue(issuer, new TokenRoutes.Order(List.of(order.name), scopes, null))
                .tokens()
                .get(0);
        return new Link(links.make(token, System.nanoTime()));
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
        boolean reads = http.method().equals(HttpMethod.GET) || http.method().equals(HttpMethod.HEAD);
        String heldTag = http.headers().get(HttpHeaderNames.IF_NONE_MATCH, "");
        File known = reads ? files.get(request.path()) : null;
        if (known != null) {
            guarded.accept(answer(known, heldTag));
            return;
        }
        lane.run(
                () -> {
                    File file = reads ? files.computeIfAbsent(request.path(), PlaySite::read) : null;
                    return file == null ? routes.answer(request) : answer(file, heldTag);
                },
                guarded);
    }

    @Override
    public void close() {
        lane.close();
    }

    /** The .proto files as a descriptor set, from which the page's protobuf library reads and writes messages. */
    static byte[] schema() {
        FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
        addWithImports(set, ClientMessage.getDescriptor().getFile());
        addWithImports(set, ServerMessage.getDescriptor().getFile());
        return set.build().toByteArray();
    }

    private static void addWithImports(FileDescriptorSet.Builder set, FileDescriptor file) {
        file.getDependencies().forEach(imported -> addWithImports(set, imported));
        if (!set.getFileList().contains(file.toProto())) {
            set.addFile(file.toProto());
        }
    }

    private static Response answer(File file, String heldTag) {
        Response response = heldTag.equals(file.tag)
                ? Response.empty(HttpResponseStatus.NOT_MODIFIED)
                : Response.of(file.type, file.bytes);
        return response.with(HttpHeaderNames.CACHE_CONTROL, "no-cache").with(HttpHeaderNames.ETAG, file.tag);
    }

    private static Response redirect(String to) {
        return Response.empty(HttpResponseStatus.FOUND).with(HttpHeaderNames.LOCATION, to);
    }

    private static @Nullable File read(String path) {
        if (path.equals(PAGE)) {
            return read("play/index.html", "text/html; charset=utf-8");
        }
        Matcher name = FILE.matcher(path);
        String type = name.matches() ? TYPES.get(name.group(1)) : null;
        return type == null ? null : read(path.substring(1), type);
    }

    private static @Nullable File read(String resource, String type) {
        try (InputStream in = PlaySite.class.getResourceAsStream(resource)) {
            return in == null ? null : new File(type, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
