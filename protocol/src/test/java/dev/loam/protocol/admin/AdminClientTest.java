package dev.loam.protocol.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class AdminClientTest {
    record Count(int chunkCount) {}

    @TempDir
    Path data;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private int port;
    private volatile int status = 200;
    private volatile String answer = "{\"chunk_count\": 3}";

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(String.join(
                    " ",
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            if (status != 0) {
                exchange.getResponseHeaders().add("Location", "/moved");
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(answer.getBytes(UTF_8));
            }
            exchange.close();
        });
        server.start();
        port = server.getAddress().getPort();
        info(ProcessHandle.current().pid(), "127.0.0.1").write(data);
        Files.writeString(data.resolve("admin.token"), "\uFEFFsesame\r\n");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void theDataFolderIsEnoughToCallTheServer() throws IOException {
        AdminClient client = connect("--data", data.toString());
        assertThat(client.get("/api/a?b=" + AdminClient.encode("c &d"), Count.class))
                .isEqualTo(new Count(3));
        client.post("/api/a", new Count(4), Count.class);
        client.delete("/api/a", Count.class);
        assertThat(requests)
                .containsExactly(
                        "GET /api/a?b=c%20%26d Bearer sesame ",
                        "POST /api/a Bearer sesame {\"chunk_count\":4}", "DELETE /api/a Bearer sesame ");
        assertThat(data.resolve("server.json")).content().contains("pid", "game_port", "websocket_port", "ops_port");
    }

    @Test
    void aServerElsewhereIsDialledAtTheAddressGiven() throws IOException {
        answer = Json.write(info(1, "127.0.0.9"));
        AdminClient client = connect("--server", "127.0.0.1:" + port, "--token-file", data + "/admin.token");
        assertThat(client.serverInfo()).isEqualTo(info(1, "127.0.0.1"));
    }

    @Test
    void everyRefusalBecomesOneClearLine() {
        assertPostFails(409, "{\"error\": \"no such\\nticket\"}", "no such ticket");
        assertPostFails(401, "{\"error\": \"no\"}", "refused the admin token");
        assertPostFails(502, "<html>", "answered HTTP 502");
        assertPostFails(302, "", "answered HTTP 302");
        assertPostFails(200, "<html>", "is that the ops port?");
    }

    @Test
    void aRequestThatGotNoAnswerIsNotRepeated() {
        assertPostFails(0, "", "no answer from");
        assertThat(requests).hasSize(1);
    }

    @Test
    void aServerThatIsNotThereIsExplained() throws IOException {
        assertThatThrownBy(() -> AdminClient.local(data.resolve("other"))).hasMessageContaining("no server is running");
        server.stop(0);
        assertPostFails(200, "", "is it running?");
        info(Integer.MAX_VALUE, "127.0.0.1").write(data);
        assertPostFails(200, "", "no longer running");
        info(ProcessHandle.current().pid(), "127.0.0.1").write(data);
        Files.setLastModifiedTime(data.resolve("server.json"), FileTime.fromMillis(1));
        assertPostFails(200, "", "no longer running");
        Files.writeString(data.resolve("server.json"), "{}");
        assertPostFails(200, "", "is damaged");
    }

    @Test
    void theTokenLeavesLoopbackInClearOnlyWhenAskedTo() throws IOException {
        info(ProcessHandle.current().pid(), "game.invalid").write(data);
        assertThatThrownBy(() -> AdminClient.local(data)).hasMessageContaining("has no TLS");
        assertThat(AdminClient.remote("game.invalid", "t", null)).hasToString("https://game.invalid:7452");
        assertThat(AdminClient.remote("localhost.invalid:1", "t", null)).hasToString("https://localhost.invalid:1");
        assertThat(AdminClient.remote("http://game.invalid/", "t", null)).hasToString("http://game.invalid");
        assertThat(AdminClient.remote("[::1]", "t", null)).hasToString("http://[::1]:7452");
        assertThat(AdminClient.remote("localhost", "t", "AB:".repeat(32))).hasToString("https://localhost:7452");
    }

    @Test
    void badOptionsAreRefusedWithoutQuotingASecret() {
        assertThatThrownBy(() -> connect("--fingerprint", "ab")).hasMessageContaining("need --server");
        assertThatThrownBy(() -> AdminClient.remote("localhost", "t", "ab")).hasMessageContaining("64 hexadecimal");
        assertThatThrownBy(() -> AdminClient.remote("http://localhost", "t", "ab".repeat(32)))
                .hasMessageContaining("needs TLS");
        assertThatThrownBy(() -> AdminClient.remote("me:sesame@localhost", "t", null))
                .isInstanceOf(AdminException.class)
                .hasMessageNotContaining("sesame");
        assertThatThrownBy(() -> AdminClient.remote("localhost", "open\nsesame", null))
                .isInstanceOf(AdminException.class)
                .hasMessageNotContaining("sesame");
    }

    private void assertPostFails(int status, String answer, String message) {
        this.status = status;
        this.answer = answer;
        assertThatThrownBy(() -> AdminClient.local(data).post("/api/a", new Count(1), Count.class))
                .isInstanceOf(AdminException.class)
                .hasMessageContaining(message);
    }

    private ServerInfo info(long pid, String host) {
        return new ServerInfo(pid, host, 1, 2, false, host, port, false, null);
    }

    private static AdminClient connect(String... arguments) throws AdminException {
        return CommandLine.populateCommand(new ServerOptions(), arguments).connect();
    }
}
