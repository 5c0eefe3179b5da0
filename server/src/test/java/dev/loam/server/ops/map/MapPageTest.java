package dev.loam.server.ops.map;

import static dev.loam.server.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ColumnPos;
import dev.loam.protocol.Planet;
import dev.loam.protocol.Position;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.server.Browser;
import dev.loam.server.TestServer;
import dev.loam.server.auth.Secrets;
import dev.loam.server.ops.BlockRoutes;
import dev.loam.server.ops.Links;
import dev.loam.server.world.Ticket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The page in a real browser. */
@Tag("system")
class MapPageTest {
    private static final String OVERLAY = ".leaflet-overlay-pane canvas";
    private static final List<Long> PLAYER_RED = List.of(0xFFL, 0x4FL, 0x5EL, 0xFFL);

    @TempDir
    static Path data;

    private static TestServer server;
    private static Browser browser;
    private static String link;

    @BeforeAll
    static void start() throws Exception {
        server = new TestServer(
                data,
                "world.generator=flat",
                "spawn.keep_loaded=false",
                "loading.distance=64",
                "worlds.globe.world.shape=planet",
                "worlds.globe.world.radius=1000");
        browser = new Browser(900, 700);
    }

    @AfterAll
    static void stop() {
        server.close();
        browser.quit();
    }

    @Test
    void theLinkShowsPlayersAndLeavesNoTokenInTheAddress() throws Exception {
        server.join("ann");
        openLink();

        assertThat(browser.getCurrentUrl()).doesNotContain("#");
        eventually(() -> assertThat(browser.text("#numbers")).containsPattern("Players\\s+1\\s"));
        browser.find("#go input").sendKeys("ann", Keys.ENTER);
        eventually(() -> assertThat(pixel(OVERLAY, 0, 0)).isEqualTo(PLAYER_RED));
        browser.find("#map").click();
        eventually(() -> assertThat(browser.text("#holders")).isEqualTo("1 player: ann"));
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    @Test
    void aUsedLinkOrAWrongTokenIsRefusedAndAPastedTokenOpensIt() throws Exception {
        openLink();
        browser.executeScript("sessionStorage.clear()");
        browser.get("about:blank");
        browser.get(link);

        eventually(() -> assertThat(browser.text("#login")).contains("That link has been used"));
        eventually(() -> browser.find("#login input").sendKeys("wrong", Keys.ENTER));
        eventually(() -> assertThat(browser.text("#login")).contains("refused"));
        assertThat(browser.text("#numbers")).isEmpty();
        browser.find("#login input").sendKeys(" " + Secrets.open(data).adminToken() + " ", Keys.ENTER);
        eventually(() -> assertThat(browser.text("#numbers")).contains("Resident chunks"));
    }

    @Test
    void farFromTheOriginAnEditAppearsAndAClickChangesTheTicketsOfExactlyThatColumn() throws Exception {
        long x = (1L << 60) - 12_345;
        long z = -(1L << 59) - 77;
        openLink();
        browser.find("#go input").sendKeys(x + " " + z, Keys.ENTER);
        eventually(() -> assertThat(pixel(".leaflet-tile", 0, 0).get(1)).isGreaterThan(150));
        AdminClient.local(data)
                .post(
                        "/api/fill",
                        new BlockRoutes.Fill(null, x - 1, -45, z - 1, x + 1, -1, z + 1, "water"),
                        JsonObject.class);
        eventually(() -> assertThat(pixel(".leaflet-tile", 0, 0).get(1)).isBetween(1L, 100L));

        browser.find("#map").click();
        assertThat(browser.text("#column h2")).isEqualTo("Column " + (x >> 5) + ", " + (z >> 5));
        browser.find("#ticket [name=owner]").sendKeys("<b>&x=1");
        browser.find("#ticket [name=reason]").sendKeys("<img src=x>", Keys.ENTER);
        eventually(() -> assertThat(browser.text("#holders")).contains("Ticket of map<b>&x=1", ": <img src=x>"));
        assertThat(TestServer.await(server.admin().tickets()))
                .containsExactly(new Ticket(new ColumnPos(x >> 5, z >> 5), "map<b>&x=1", "<img src=x>", 0, true, null));

        eventually(() -> browser.find("#holders button").click());
        eventually(() -> assertThat(browser.text("#holders")).doesNotContain("Ticket"));
        assertThat(TestServer.await(server.admin().tickets())).isEmpty();
    }

    @Test
    void threeThousandPlayersAreAllDrawnAndAddNoElements() throws Exception {
        openLink();
        browser.find("#go input").sendKeys("0 0", Keys.ENTER);
        browser.executeScript("""
                const players = Array.from({length: 3000}, (_, i) =>
                  ({name: `p${i}`, x: i % 60 * 10 - 300, z: Math.floor(i / 60) * 8 - 200, view_distance: 256}));
                const real = fetch;
                fetch = async (url, options) =>
                  url.startsWith('api/players') ? Response.json({players}) : real(url, options);
                """);

        eventually(() -> assertThat(pixel(OVERLAY, -300, -200)).isEqualTo(PLAYER_RED));
        assertThat(pixel(OVERLAY, 290, 192)).isEqualTo(PLAYER_RED);
        assertThat(pixel(OVERLAY, 300, 192)).isNotEqualTo(PLAYER_RED);
        assertThat(browser.findElements(By.cssSelector("*"))).hasSizeLessThan(300);
    }

    @Test
    void onAPlanetAPlayerOverAnEdgeIsDrawnAndTheirColumnHasItsTrueAddress() throws Exception {
        BlockPos over = Planet.ofRadius(1000).wrap(new BlockPos(1, 10, 0, 1030));
        WorldClient bob = server.connect(server.player("bob").world("globe").start(Position.standingIn(over)));
        TestServer.await(bob.wholeView());
        openLink("globe");
        eventually(() -> browser.find("#face option:nth-child(2)").click());
        eventually(
                () -> assertThat(browser.find("#face").getDomProperty("value")).isEqualTo("Face 1"));
        browser.find("#go input").sendKeys("10 1030", Keys.ENTER);

        eventually(() -> assertThat(pixel(OVERLAY, 0, 0)).isEqualTo(PLAYER_RED));
        eventually(() -> assertThat(pixel(".leaflet-tile", 0, 0).get(1)).isGreaterThan(150));
        browser.find("#map").click();
        assertThat(browser.text("#column h2"))
                .isEqualTo("Column %d, %d on face 5".formatted(over.x() >> 5, over.z() >> 5));
        eventually(() -> assertThat(browser.text("#holders")).isEqualTo("1 player: bob"));
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    private static void openLink() throws Exception {
        openLink("main");
    }

    private static void openLink(String world) throws Exception {
        browser.get("about:blank");
        browser.manage().logs().get("browser"); // Reading the log empties it.
        AdminClient api = AdminClient.local(data);
        link = api + "/?world=" + world + "#code="
                + api.post("/api/map/link", Map.of(), Links.Link.class).code();
        browser.get(link);
        eventually(() -> assertThat(browser.text("#world")).isEqualTo(world));
    }

    /** Red, green, blue and alpha of the canvas of this kind that lies at an offset from the middle of the map. */
    @SuppressWarnings("unchecked") // The script returns four whole numbers.
    private static List<Long> pixel(String canvases, int dx, int dy) {
        return (List<Long>) browser.executeScript("""
                const [canvases, dx, dy] = arguments;
                const map = document.querySelector('#map').getBoundingClientRect();
                for (const canvas of document.querySelectorAll(canvases)) {
                  const box = canvas.getBoundingClientRect();
                  const x = map.x + map.width / 2 + dx - box.x;
                  const y = map.y + map.height / 2 + dy - box.y;
                  if (x < 0 || y < 0 || x >= box.width || y >= box.height) continue;
                  const copy = new OffscreenCanvas(1, 1).getContext('2d');
                  copy.drawImage(canvas, -Math.floor(x), -Math.floor(y));
                  return [...copy.getImageData(0, 0, 1, 1).data];
                }
                return [0, 0, 0, 0];
                """, canvases, dx, dy);
    }
}
