package dev.loam.server.ops.map;

import static dev.loam.server.TestServer.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.Json;
import dev.loam.server.TestServer;
import dev.loam.server.auth.Secrets;
import dev.loam.server.cli.Main;
import dev.loam.server.ops.BlockRoutes;
import dev.loam.server.ops.Links;
import dev.loam.server.world.Ticket;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MapRoutesTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    Path data;

    private TestServer server;

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void thePageIsOpenAndStrictButItsDataNeedsTheTokenThatALinkGivesOnce() throws Exception {
        start("world.generator=flat");
        for (String path : List.of("/", "/map/main.js", "/map/leaflet.js", "/map/leaflet.css")) {
            HttpResponse<byte[]> page = get(path, "none");
            assertThat(page.statusCode()).as(path).isEqualTo(200);
            assertThat(page.headers().firstValue("referrer-policy")).hasValue("no-referrer");
            assertThat(page.headers().firstValue("content-security-policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe", "*");
        }

        StringWriter out = new StringWriter();
        Main.commandLine("map").setOut(new PrintWriter(out, true)).execute("map", "--data", data.toString());
        URI link = URI.create(out.toString().strip());
        assertThat(link.toString()).startsWith(base() + "/?world=main#code=");
        assertThat(link.toString()).doesNotContain(Secrets.open(data).adminToken());
        Links.Link code = new Links.Link(link.getFragment().replace("code=", ""));
        AdminClient browser = AdminClient.remote(base(), "none", null);
        assertThatThrownBy(() -> browser.post("/api/map/link", code, JsonObject.class))
                .hasMessageContaining("token");
        String token = browser.post("/map/login", code, Links.Login.class).token();
        assertThatThrownBy(() -> browser.post("/map/login", code, JsonObject.class))
                .hasMessageContaining("used");
        for (String route : List.of("tile?level=0&x=0&z=0", "columns?x=0&z=0&width=1&depth=1", "why?x=0&z=0")) {
            assertThat(get("/api/map/" + route, "none").statusCode()).isEqualTo(401);
            assertThat(get("/api/map/" + route, token).statusCode()).isEqualTo(200);
        }
    }

    @Test
    void anEditShowsAtOnceAndFromTheStoreHoweverFarOutItIs() throws Exception {
        start("world.generator=flat", "saving.snapshot_delay=10m");
        long tileX = -(1L << 52) - 1;
        long x = tileX * 128;
        int grass = tile(0, tileX, -1).get(0);
        assertThat(green(grass)).isGreaterThan(red(grass)).isGreaterThan(blue(grass));

        fill(x + 40, -1, -128 + 70, x + 41, -1, -128 + 71, "sand");
        IntBuffer edited = tile(0, tileX, -1);
        assertThat(differing(edited, grass))
                .containsExactly(70 * 128 + 40, 70 * 128 + 41, 71 * 128 + 40, 71 * 128 + 41);
        assertThat(differing(tile(1, tileX >> 1, -1), grass)).containsExactly((64 + 35) * 128 + 64 + 20);

        server.restart();
        assertThat(tile(0, tileX, -1)).isEqualTo(edited);
    }

    @Test
    void anEditRaisesTheVersionOfItsTileAloneAndShowsThoughItsChunkHasLeftMemory() throws Exception {
        start("world.generator=flat", "saving.snapshot_delay=0s", "loading.cache_size=0");
        String area = "versions?level=0&x=-1&z=0&width=2&depth=2";
        int grass = tile(0, 0, 0).get(0);
        JsonArray before = json(area).getAsJsonArray("versions");

        fill(5, -1, 0, 5, -1, 0, "sand");
        long ticks = server.status().ticks();
        TestServer.until(
                () -> server.status().ticks() > ticks + 1 && server.status().residentChunks() == 0);
        JsonArray after = json(area).getAsJsonArray("versions");
        assertThat(IntStream.range(0, 4).filter(i -> !after.get(i).equals(before.get(i))))
                .containsExactly(1);
        assertThat(differing(tile(0, 0, 0), grass)).containsExactly(5);
    }

    @Test
    void waterDarkensWithDepthAndSlopesAreLitFromTheNorthWest() throws Exception {
        start("world.generator=flat");
        fill(10, -2, 10, 14, -1, 14, "water");
        fill(20, -35, 10, 24, -1, 14, "water");
        fill(40, 0, 10, 44, 2, 14, "grass");

        IntBuffer tile = tile(0, 0, 0);
        int row = 12 * 128;
        assertThat(blue(tile.get(row + 22))).isGreaterThan(2 * red(tile.get(row + 22)));
        assertThat(green(tile.get(row + 22))).isLessThan(green(tile.get(row + 12)));
        assertThat(green(tile.get(row + 40))).isGreaterThan(green(tile.get(row + 42)));
        assertThat(green(tile.get(row + 45))).isLessThan(green(tile.get(row + 47)));
    }

    @Test
    void lookingAtAnyLevelLoadsNothingIntoTheWorld() throws Exception {
        start("world.generator=hills", "world.seed=5");
        for (int level : new int[] {0, 3, Tile.MAX_LEVEL}) {
            IntBuffer tile = tile(level, 0, -1);
            assertThat(tile.limit()).isEqualTo(level == 0 ? 128 * 128 : 16 * 16);
            assertThat(differing(tile, 0)).hasSize(tile.limit());
            assertThat(differing(tile, tile.get(0))).isNotEmpty();
        }
        assertThat(json("columns?x=-128&z=-128&width=256&depth=256")
                        .get("states")
                        .getAsString())
                .isEqualTo("0".repeat(65_536));
        assertThat(json("why?x=0&z=-1").get("chunks").toString()).isEqualTo("{\"absent\":24}");

        long ticks = server.status().ticks();
        Awaitility.await().until(() -> server.status().ticks() > ticks + 1);
        assertThat(server.status().residentChunks() + server.status().queuedChunks())
                .isZero();
    }

    @Test
    void eachWorldHasItsOwnTerrain() throws Exception {
        start("world.generator=flat", "worlds.sky.world.generator=void");
        assertThat(differing(tile(0, 0, 0), 0)).hasSize(128 * 128);
        assertThat(differing(tile("world=sky&level=0&x=0&z=0"), 0)).isEmpty();
    }

    @Test
    void nothingIsPaintedPastTheBorder() throws Exception {
        start("world.generator=flat", "world.border=40");
        assertThat(differing(tile(0, 0, 0), 0)).hasSize(64 * 64);
        assertThat(differing(tile(0, 5, 0), 0)).isEmpty();
    }

    @Test
    void columnsSayWhetherTheyAreCachedHeldDirtyOrTicketedAndWhy() throws Exception {
        start("world.generator=flat", "saving.snapshot_delay=10m", "loading.distance=32");
        server.join("ann");
        await(server.admin().addTicket(new Ticket(new ColumnPos(-9, 0), "bob", "farm", 1, true, null)));
        fill(-9 * ChunkPos.SIZE, 0, 0, -9 * ChunkPos.SIZE + 2, 0, 0, "stone");
        await(server.admin().block(new BlockPos(-5 * ChunkPos.SIZE, 0, 0)));

        Awaitility.await()
                .untilAsserted(() -> assertThat(json("columns?x=-10&z=0&width=13&depth=2")
                                .get("states")
                                .getAsString())
                        .isEqualTo("bfb0010003330" + "0b00000000300"));
        JsonObject farm = json("why?x=-9&z=0");
        assertThat(farm.get("tickets").toString()).contains("\"owner\":\"bob\"").containsOnlyOnce("farm");
        assertThat(farm.get("changes_since_save").getAsInt()).isEqualTo(3);
        assertThat(farm.get("player_count").getAsInt()).isZero();
        assertThat(json("why?x=0&z=0").get("players").toString()).isEqualTo("[\"ann\"]");
    }

    @Test
    void aWrongRequestIsRefusedWithItsCause() throws Exception {
        start("world.generator=flat");
        refused("tile?level=7&x=0&z=0", 400, "level is 0 to 6");
        refused("tile?level=-1&x=0&z=0", 400, "level is 0 to 6");
        refused("tile?level=0&x=" + Long.MIN_VALUE + "&z=0", 400, "x and z go from");
        refused("tile?level=0&x=0&z=0&world=moon", 404, "no world 'moon'");
        refused("columns?x=0&z=0&width=65536&depth=65536", 400, "1 to 65536 columns");
        refused("columns?x=0&z=0&width=-1&depth=-1", 400, "1 to 65536 columns");
        refused("columns?x=0&z=" + Long.MAX_VALUE + "&width=2&depth=2", 400, "x and z go from");
        refused("versions?level=0&x=0&z=0&width=65&depth=64", 400, "1 to 4096 tiles");
        refused("why?x=" + Long.MAX_VALUE + "&z=0", 400, "outside the world");
    }

    @Test
    void aPlanetsNeighbouringFacesAreFoldedOutAndNothingLiesPastACorner() throws Exception {
        start("world.generator=flat", "world.shape=planet", "world.radius=1000");
        BlockPos at = Planet.ofRadius(1000).wrap(new BlockPos(1, 5, 0, 1024 + 9));
        IntBuffer before = tile("face=1&level=0&x=0&z=8");
        AdminClient.local(data)
                .post("/api/block", new BlockRoutes.Block(at.face(), at.x(), -1, at.z(), "stone"), JsonObject.class);
        TestServer.await(server.admin().addTicket(new Ticket(at.chunk().column(), "ann", "", 0, false, null)));

        assertThat(differing(tile("face=1&level=0&x=0&z=8"), before.get(0))).containsExactly(9 * 128 + 5);
        assertThat(differing(tile("face=1&level=0&x=8&z=8"), 0)).isEmpty();
        assertThat(json("columns?face=1&x=0&z=31&width=2&depth=2").get("states").getAsString())
                .matches("00[8-f]0");
        refused("tile?face=6&level=0&x=0&z=0", 400, "no face 6");
    }

    private void start(String... settings) throws Exception {
        server = new TestServer(
                data,
                Stream.concat(Stream.of("spawn.keep_loaded=false"), Stream.of(settings))
                        .toArray(String[]::new));
    }

    private void fill(long x1, long y1, long z1, long x2, long y2, long z2, String block) throws Exception {
        AdminClient.local(data)
                .post("/api/fill", new BlockRoutes.Fill(null, x1, y1, z1, x2, y2, z2, block), JsonObject.class);
    }

    private void refused(String route, int status, String cause) throws Exception {
        HttpResponse<byte[]> answer =
                get("/api/map/" + route, Secrets.open(data).adminToken());
        assertThat(answer.statusCode()).as(route).isEqualTo(status);
        assertThat(Json.read(new String(answer.body(), UTF_8), AdminClient.Failure.class)
                        .error())
                .contains(cause);
    }

    private JsonObject json(String route) throws Exception {
        return AdminClient.local(data).get("/api/map/" + route, JsonObject.class);
    }

    private IntBuffer tile(int level, long x, long z) throws Exception {
        return tile("level=" + level + "&x=" + x + "&z=" + z);
    }

    private IntBuffer tile(String query) throws Exception {
        byte[] zipped =
                get("/api/map/tile?" + query, Secrets.open(data).adminToken()).body();
        return ByteBuffer.wrap(new GZIPInputStream(new ByteArrayInputStream(zipped)).readAllBytes())
                .asIntBuffer();
    }

    private HttpResponse<byte[]> get(String path, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(base() + path))
                .header("Authorization", "Bearer " + token)
                .build();
        return HTTP.send(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    private String base() {
        return "http://127.0.0.1:" + server.server().info().opsPort();
    }

    private static int[] differing(IntBuffer tile, int from) {
        return IntStream.range(0, tile.limit()).filter(i -> tile.get(i) != from).toArray();
    }

    private static int red(int rgba) {
        return rgba >>> 24;
    }

    private static int green(int rgba) {
        return rgba >> 16 & 0xFF;
    }

    private static int blue(int rgba) {
        return rgba >> 8 & 0xFF;
    }
}
