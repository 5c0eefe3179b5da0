package dev.loam.server.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.loam.protocol.Scope;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.AdminException;
import dev.loam.protocol.admin.Json;
import dev.loam.server.TestServer;
import dev.loam.server.auth.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdminApiTest {
    @TempDir
    static Path data;

    private static TestServer server;
    private static Http admin;

    @BeforeAll
    static void start() throws Exception {
        server = new TestServer(data, "world.generator=flat", "loading.distance=64", "tickets.max_columns=100");
        admin = new Http(server.server().info().opsPort(), Secrets.open(data).adminToken());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void nothingUnderApiAnswersWithoutTheAdminToken() {
        String playerToken = server.token("ann", EnumSet.allOf(Scope.class));
        String paths =
                "server tokens status players kick bans why block fill tickets tickets/count config reload pregen"
                        + " unknown";
        for (String token :
                List.of("", playerToken, admin.token() + "0", admin.token().substring(1))) {
            Http stranger = new Http(admin.port(), token);
            for (String path : paths.split(" ", -1)) {
                for (String method : List.of("GET", "POST", "DELETE")) {
                    assertThat(stranger.call(method + " /api/" + path, "{}"))
                            .startsWith("401")
                            .contains("{\"error\":");
                }
            }
            assertThat(stranger.get("/%61pi/status")).startsWith("401");
            assertThat(stranger.get("//api/status")).startsWith("404");
        }
    }

    @Test
    void metricsAreOpenAndNameNoPlayerOrSecret() {
        server.join("zebedee");

        assertThat(new Http(admin.port(), "").get("/metrics"))
                .contains("loam_players{world=\"main\"}", "loam_tick_seconds_bucket", "loam_tickets")
                .contains("jvm_gc_max_data_size_bytes", "process_cpu_seconds_total", "process_files_open")
                .doesNotContain("zebedee", admin.token());
    }

    @Test
    void oneCallGivesAThousandTokensAndNoMore() throws AdminException {
        AdminClient api = AdminClient.local(data);
        List<String> names =
                IntStream.rangeClosed(0, 1000).mapToObj("%032d"::formatted).toList();
        var thousand = new TokenRoutes.Order(names.subList(0, 1000), List.of("fly"), 60L);
        var tooMany = new TokenRoutes.Order(names, null, null);

        assertThat(api.post("/api/tokens", thousand, TokenRoutes.Tokens.class).tokens())
                .hasSize(1000)
                .doesNotHaveDuplicates();
        assertThatThrownBy(() -> api.post("/api/tokens", tooMany, Object.class)).hasMessageContaining("at most 1000");
    }

    @Test
    void aLongCoordinateMayComeAsANumberOrAStringAndGoesBackAsAString() {
        String body =
                "\uFEFF{\r\n\"x\": 9007199254740993, \"y\": 0, \"z\": \"-9007199254740991\", \"block\": \"dirt\"}\r\n";
        assertThat(admin.call("POST /api/block", body)).startsWith("200");

        assertThat(admin.get("/api/block?x=9007199254740993&y=0&z=-9007199254740991"))
                .endsWith("{\"x\":\"9007199254740993\",\"y\":0,\"z\":-9007199254740991,\"block\":\"dirt\"}\n");
        assertThat(admin.get("/api/block?x=9007199254740992&y=0&z=-9007199254740991"))
                .contains("air");
        assertThat(admin.get("/api/status")).contains("\"border\":\"1152921504606845952\"");
    }

    @Test
    void theManualNamesEachFieldOfAStatus() throws IOException {
        String manual = Files.readString(Path.of("../docs/admin.md"));
        String answer = admin.get("/api/status");

        assertThat(Json.read(answer.substring(answer.indexOf('{')), JsonObject.class)
                        .keySet())
                .isNotEmpty()
                .allSatisfy(field -> assertThat(manual).contains("`" + field + "`"));
    }

    @Test
    void withTlsTheApiAnswersOnlyAClientThatTrustsItsCertificate(@TempDir Path other) throws Exception {
        try (TestServer secure = new TestServer(other, "world.generator=void", "tls.mode=on")) {
            int port = secure.server().info().opsPort();
            String token = Secrets.open(other).adminToken();

            assertThat(AdminClient.local(other).serverInfo())
                    .isEqualTo(secure.server().info());
            assertThatThrownBy(() -> AdminClient.remote("https://127.0.0.1:" + port, token, null)
                            .serverInfo())
                    .hasMessageContaining("--fingerprint");
            assertThatThrownBy(() -> AdminClient.remote("http://127.0.0.1:" + port, token, null)
                            .serverInfo())
                    .isInstanceOf(AdminException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET /api/block?x=0&y=0 | `` | 400 | 'z' is missing
            GET /api/block?x=0&x=1&y=0&z=0 | `` | 400 | given twice
            GET /api/block?x=0&y=0&z=0&world=nether | `` | 404 | no world 'nether'
            GET /api/why?x=-9223372036854775808&y=0&z=0 | `` | 400 | outside the world
            GET /api/why?x=0&y=9223372036854775808&z=0 | `` | 400 | 64 bits
            POST /api/block | [1] | 400 | one JSON object
            POST /api/block | {"x": | 400 | one JSON object
            POST /api/block | {"x":9007199254740993.0,"y":0,"z":0,"block":"air"} | 400 | whole number
            POST /api/block | {"x":0,"y":0,"z":0,"block":null} | 400 | 'block' is missing
            POST /api/block | {"x":0,"y":0,"z":0,"block":{}} | 400 | single value
            POST /api/fill?x1=-1000000000000000000&x2=1000000000000000000&y1=0&y2=15&z1=0&z2=0&block=air | `` | 400 | split
            POST /api/tickets | {"x":0,"z":0,"owner":"me","persistant":false} | 400 | unknown argument 'persistant'
            POST /api/tickets | {"x":0,"z":0,"owner":"me","persistent":"yes"} | 400 | true or false
            POST /api/tickets | {"x":0,"z":0,"owner":"me","radius":4294967296} | 400 | 32 bits
            POST /api/tickets | {"x":0,"z":0,"owner":"me","ttl_seconds":9223372036854775807} | 400 | 3650 days
            POST /api/tickets | {"x":0,"z":0,"owner":"a\\nb"} | 400 | printable
            POST /api/tickets | {"x":0,"z":0,"owner":"me","radius":100} | 409 | tickets.max_columns
            DELETE /api/tickets?x=9223372036854775807&z=0&owner= | `` | 404 | no ticket
            POST /api/tokens | {"names":[null]} | 400 | single value
            POST /api/tokens | {"names":"ann"} | 400 | a list
            POST /api/tokens | {"names":["ann"],"ttl_seconds":-1} | 400 | 1 second
            POST /api/bans | {"name":""} | 400 | no player can be called
            POST /api/kick | {"name":"ann","reason":"a\\tb"} | 400 | printable
            POST /api/pregen | {"columns":[]} | 400 | 1 to 256
            POST /api/pregen | {"columns":[[1]]} | 400 | pairs
            POST /api/pregen | {"columns":[[0,9223372036854775807]]} | 400 | outside the world
            """)
    void badInputIsRefusedWithItsCauseAndTheWorldRunsOn(String request, String body, String status, String cause) {
        assertThat(admin.call(request, body)).startsWith(status).contains("{\"error\":", cause);

        assertThat(admin.get("/api/block?x=0&y=-1&z=0")).contains("grass");
    }
}
