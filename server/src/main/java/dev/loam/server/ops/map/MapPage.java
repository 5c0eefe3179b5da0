package dev.loam.server.ops.map;

import dev.loam.server.ops.Response;
import dev.loam.server.ops.Router;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/** The page's own files. They are open to all, and say nothing about the server. */
final class MapPage {
    private static final String LEAFLET = "/META-INF/resources/webjars/leaflet/1.9.4/dist/";
    private static final String SCRIPT = "text/javascript; charset=utf-8";
    private static final String STYLE = "text/css; charset=utf-8";
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private MapPage() {}

    static void addTo(Router router) {
        serve(router, "/", "index.html", "text/html; charset=utf-8");
        serve(router, "/map/icon.svg", "icon.svg", "image/svg+xml");
        serve(router, "/map/map.css", "map.css", STYLE);
        serve(router, "/map/leaflet.css", LEAFLET + "leaflet.css", STYLE);
        serve(router, "/map/leaflet.js", LEAFLET + "leaflet.js", SCRIPT);
        for (String name :
                List.of("api.js", "column.js", "main.js", "overlay.js", "planet.js", "terrain.js", "view.js")) {
            serve(router, "/map/" + name, name, SCRIPT);
        }
    }

    private static void serve(Router router, String path, String resource, String contentType) {
        router.get(
                path,
                request -> Response.of(contentType, read(resource))
                        .with("content-security-policy", POLICY)
                        .with("referrer-policy", "no-referrer"));
    }

    private static byte[] read(String resource) throws IOException {
        try (InputStream in = Objects.requireNonNull(MapPage.class.getResourceAsStream(resource), resource)) {
            return in.readAllBytes();
        }
    }
}
