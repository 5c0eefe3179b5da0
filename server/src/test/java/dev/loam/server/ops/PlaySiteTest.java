package dev.loam.server.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.Json;
import dev.loam.server.TestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlaySiteTest {
    private static final Pattern REFERENCE =
            Pattern.compile("(?:from ?|src=|href=|new URL\\()[\"']([\\w./-]+\\.(?:js|css|svg|binpb))[\"']");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    static Path data;

    private static TestServer server;

    @BeforeAll
    static void start() throws Exception {
        server = new TestServer(data, "world.generator=void");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void everyFileThatThePageNeedsComesFromTheServerUnderItsPolicy() throws Exception {
        Set<URI> seen = new HashSet<>();
        Queue<URI> due = new ArrayDeque<>(List.of(uri("/play")));
        while (!due.isEmpty()) {
            URI next = due.remove();
            HttpResponse<String> file = send(HttpRequest.newBuilder(next));
            assertThat(file.statusCode()).as("%s", next).isEqualTo(200);
            assertThat(file.headers().firstValue("referrer-policy")).contains("no-referrer");
            assertThat(file.headers().firstValue("content-security-policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("'unsafe-", "http", "ws:");
            REFERENCE
                    .matcher(file.body())
                    .results()
                    .map(found -> next.resolve(found.group(1)))
                    .filter(seen::add)
                    .forEach(due::add);
        }
        assertThat(seen)
                .contains(
                        uri("/play/mesher.js"), uri("/play/lib/three/three.core.min.js"), uri("/play/protocol.binpb"));
    }

    @Test
    void aFileThatTheBrowserHasIsNotSentAgain() throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri("/play/main.js"));
        String tag = send(request).headers().firstValue("etag").orElseThrow();
        assertThat(send(request.copy().header("if-none-match", tag)).statusCode())
                .isEqualTo(304);
        assertThat(send(request.copy().header("if-none-match", "\"old\"")).body())
                .contains("import");
        assertThat(send(request.method("HEAD", HttpRequest.BodyPublishers.noBody()))
                        .body())
                .isEmpty();
    }

    @Test
    void nothingElseInTheJarOrTheAdminApiIsServed() throws Exception {
        for (String path : List.of("/play/../map/api.js", "/play/%2e%2e/map/api.js", "/play/none.js", "/api/status")) {
            assertThat(send(HttpRequest.newBuilder(uri(path))).statusCode())
                    .as(path)
                    .isEqualTo(404);
        }
    }

    @Test
    void aLinksCodeGivesOneTokenThatLogsIn() throws Exception {
        var link = AdminClient.local(data).post("/api/play/link", new PlaySite.Order("ada", null), Links.Link.class);
        HttpRequest.Builder trade =
                HttpRequest.newBuilder(uri("/play/login")).POST(HttpRequest.BodyPublishers.ofString(Json.pretty(link)));
        String token = Json.read(send(trade).body(), Links.Login.class).token();
        assertThat(server.connect(server.webPlayer("other").token(token)).welcome())
                .satisfies(welcome -> {
                    assertThat(welcome.getPlayerName()).isEqualTo("ada");
                    assertThat(welcome.getScopesList()).containsExactly("edit", "fly");
                });
        assertThat(send(trade).body()).contains("has been used");
    }

    private static URI uri(String path) {
        return URI.create("http://127.0.0.1:" + server.server().info().websocketPort() + path);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.timeout(Duration.ofSeconds(30)).build(), HttpResponse.BodyHandlers.ofString());
    }
}
