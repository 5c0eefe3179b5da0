package dev.loam.server.ops;

import static dev.loam.server.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.admin.AdminClient;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.server.Browser;
import dev.loam.server.LogLines;
import dev.loam.server.Postgres;
import dev.loam.server.TestServer;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.interactions.Actions;

/** The browser client in two real browsers. */
@Tag("system")
class PlayPageTest {
    private static Browser ada;
    private static Browser bob;

    @TempDir
    Path data;

    private TestServer server;

    @BeforeAll
    static void startBrowsers() {
        ada = new Browser(640, 560);
        bob = new Browser(640, 560);
    }

    @AfterAll
    static void stopBrowsers() {
        Stream.of(ada, bob).filter(browser -> browser != null).forEach(Browser::quit);
    }

    @AfterEach
    void stopServer() {
        Stream.of(ada, bob).forEach(browser -> browser.get("about:blank"));
        server.close();
    }

    @Test
    void farFromTheOriginOnePlacesABlockTheOtherSeesItAndItOutlastsARestart() throws Exception {
        start();
        long x = (1L << 59) + 31;
        long z = -(1L << 59) - 77;
        join(ada, "ada", "at=" + x + ",0," + z);
        join(bob, "bob", "at=" + (x + 4) + ",0," + z);
        eventually(() -> assertThat(ada.text("#names")).isEqualTo("bob"));
        eventually(() -> assertThat(ada.text("#ping")).matches("\\d+ ms"));

        // They look at the ground between them, each from their own side.
        look(ada, 0, -0.68);
        look(bob, Math.PI, -0.68);
        eventually(() -> assertThat(bob.text("#aim")).isEqualTo("grass at " + (x + 2) + " -1 " + z));
        eventually(() -> assertThat(ada.text("#aim")).isEqualTo(bob.text("#aim")));
        eventually(() -> assertThat(hueInTheMiddle(bob)).isBetween(70f, 130f));
        press(ada, "b");
        ada.findElement(By.xpath("//dialog//button[.='wire']")).click();
        String placed = ada.text("#hand [aria-pressed=true]") + " at " + (x + 2) + " 0 " + z;
        press(ada, "e");
        eventually(() -> assertThat(bob.text("#aim")).isEqualTo(placed));
        eventually(() -> assertThat(hueInTheMiddle(bob)).isLessThan(40f));
        assertThat(bob.manage().logs().get("browser").getAll())
                .noneMatch(line -> line.toString().contains("SEVERE"));

        server.restart();
        eventually(() -> assertThat(bob.text("#login")).containsAnyOf("The server has stopped", "connection was lost"));
        join(bob, "bob", "at=" + (x + 4) + ",0," + z);
        look(bob, Math.PI, -0.68);
        eventually(() -> assertThat(bob.text("#aim")).isEqualTo(placed));
        eventually(() -> assertThat(hueInTheMiddle(bob)).isLessThan(40f));
        press(bob, "q");
        eventually(() -> assertThat(bob.text("#aim")).startsWith("grass"));
    }

    @Test
    void overTlsALinkWorksOnceAndEachRefusalIsExplained() throws Exception {
        start("tls.mode=on");
        try (LogLines log = new LogLines()) {
            String link = join(ada, "ada", "");
            assertThat(ada.getCurrentUrl()).doesNotContain("#");
            bob.get(link);
            eventually(() -> assertThat(bob.text("#login")).contains("That link has been used"));
            bob.find("#login input").sendKeys("x".repeat(40), Keys.ENTER);
            eventually(() -> assertThat(bob.text("#login")).contains("The server refused the login"));

            String token = (String) ada.executeScript("return sessionStorage.login");
            bob.find("#login input").sendKeys(token, Keys.ENTER);
            eventually(() -> assertThat(ada.text("#login")).contains("logged in somewhere else"));
            ada.find("#login button").click();
            eventually(() -> assertThat(bob.text("#login")).contains("logged in somewhere else"));
            assertThat(String.join("\n", log.take())).doesNotContain(token, link.substring(link.indexOf("#code=") + 6));
        }
    }

    @Test
    void onAPlanetThePlayerWalksOverAnEdgeAndOthersSeeThemThere() throws Exception {
        start("world.shape=planet", "world.radius=1000");
        join(ada, "ada", "at=1022,0,100,4");
        WorldClient watcher =
                server.connect(server.player("eve").start(Position.standingIn(new BlockPos(1, 411, 0, -500))));
        eventually(() -> assertThat(ada.text("#names")).isEqualTo("eve"));

        new Actions(ada).keyDown("w").perform();
        eventually(() -> assertThat(ada.text("#position")).endsWith("on face 1"));
        new Actions(ada).keyUp("w").perform();
        eventually(() -> assertThat(watcher.players().values()).singleElement().satisfies(seen -> {
            BlockPos at = seen.position().block();
            assertThat(ada.text("#position")).isEqualTo("411 0 " + at.z() + " on face 1");
            assertThat(at).isEqualTo(new BlockPos(1, 411, 0, at.z()));
        }));
    }

    @Test
    void inAClusterThePageFollowsARedirectAndOutlivesTheServerThatItCameFrom(@TempDir Path other) throws Exception {
        String[] cluster = Stream.concat(new Postgres().settings().stream(), Stream.of("cluster.lease=30s"))
                .toArray(String[]::new);
        start(cluster);
        try (TestServer owner = server) {
            join(ada, "ada", "at=0,0,0");
            data = other;
            start(cluster);
            join(bob, "bob", "at=4,0,0");
            eventually(() -> assertThat(owner.status().players()).isEqualTo(2));
        }

        eventually(() -> assertThat(server.status().players()).isEqualTo(2));
        eventually(() -> {
            look(ada, 0, -0.68);
            look(bob, Math.PI, -0.68);
            assertThat(List.of(ada.text("#aim"), bob.text("#aim"))).containsOnly("grass at 2 -1 0");
        });
        press(ada, "e");
        eventually(() -> assertThat(bob.text("#aim")).isEqualTo("stone at 2 0 0"));
    }

    @Test
    void itsDecodersAgreeWithTheTestVectors() throws Exception {
        start();
        ada.get(origin() + "/play");
        try (InputStream script = getClass().getResourceAsStream("vectors.js")) {
            ada.executeScript("return (async () => {" + new String(script.readAllBytes(), UTF_8) + "})()");
        }
        for (String name : List.of("voxels", "session", "planet")) {
            String vectors = Files.readString(Path.of("../protocol/vectors", name + ".json"));
            Object result = ada.executeScript(
                    "return Promise.resolve(checks[arguments[0]](JSON.parse(arguments[1]))).then(JSON.stringify)",
                    name,
                    vectors);
            assertThat(JsonParser.parseString((String) result)).isEqualTo(JsonParser.parseString(vectors));
        }
    }

    private void start(String... settings) throws Exception {
        Stream<String> small = Stream.of(
                "world.generator=flat", "loading.distance=64", "network.login_timeout=2m", "network.idle_timeout=2m");
        server = new TestServer(data, Stream.concat(small, Stream.of(settings)).toArray(String[]::new));
    }

    private String origin() {
        ServerInfo info = server.server().info();
        return (info.gameTls() ? "https" : "http") + "://127.0.0.1:" + info.websocketPort();
    }

    /** Returns the link that it followed. */
    private String join(Browser browser, String name, String query) throws IOException {
        var order = new PlaySite.Order(name, List.of("edit", "fly", "teleport"));
        String code = AdminClient.local(data)
                .post("/api/play/link", order, Links.Link.class)
                .code();
        String link = origin() + "/play?detail=low&" + query + "#code=" + code;
        browser.get(link);
        eventually(() -> assertThat(Integer.parseInt(browser.text("#chunks"))).isGreaterThanOrEqualTo(33));
        return link;
    }

    /** A key that is held turns by the clock, so an exact angle is set from the console. */
    private static void look(Browser browser, double yaw, double pitch) {
        browser.executeScript("[loam.player.yaw, loam.player.pitch] = arguments", yaw, pitch);
    }

    private static void press(Browser browser, String key) {
        new Actions(browser).sendKeys(key).perform();
    }

    /** In degrees from red, just beside the crosshair. */
    private static float hueInTheMiddle(Browser browser) throws IOException {
        BufferedImage shot = ImageIO.read(new ByteArrayInputStream(browser.getScreenshotAs(OutputType.BYTES)));
        Color pixel = new Color(shot.getRGB(shot.getWidth() / 2 + 9, shot.getHeight() / 2 - 9));
        float hue = 360 * Color.RGBtoHSB(pixel.getRed(), pixel.getGreen(), pixel.getBlue(), null)[0];
        return Math.min(hue, 360 - hue);
    }
}
