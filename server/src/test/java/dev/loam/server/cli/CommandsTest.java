package dev.loam.server.cli;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.admin.ServerInfo;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.TestServer;
import dev.loam.server.embed.StartException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    @TempDir
    Path data;

    private TestServer server;
    private Cli loam;

    @BeforeEach
    void start() throws StartException {
        server = new TestServer(
                data, "world.generator=flat", "spawn.keep_loaded=false", "loading.distance=64", "loading.cache_size=0");
        loam = new Cli(data);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aBlockThatIsSetReachesPlayersAndSurvivesARestart() throws StartException {
        WorldClient ann = server.join("ann");
        assertThat(loam.ok("block get -3 5 -7")).isEqualTo("air");

        loam.ok("block set -3 5 -7 stone");

        eventually(() -> ann.world().block(new BlockPos(-3, 5, -7)).orElseThrow()
                == ann.world().blockId("stone"));
        server.restart();
        assertThat(loam.ok("block get -3 5 -7")).isEqualTo("stone");
    }

    @Test
    void coordinatesThatADoubleWouldRoundStayExact() {
        long x = -(1L << 59) - 1;
        loam.ok("block set", x, 0, -x, "stone");

        assertThat(loam.ok("block get", x, 0, -x)).isEqualTo("stone");
        assertThat(loam.ok("block get", x + 1, 0, -x)).isEqualTo("air");
        assertThat(loam.json("block get", x, 0, -x).get("x").toString()).isEqualTo("\"" + x + "\"");
    }

    @Test
    void aFillCoversItsBoxAndNoMoreOrElseNothing() {
        assertThat(loam.json("block fill 31 63 -32 -32 0 31 water")
                        .get("blocks")
                        .getAsInt())
                .isEqualTo(64 * 64 * 64);
        assertThat(loam.fails(2, "block fill -32 0 -32 32 63 31 sand")).contains("at most 262144 blocks");
        assertThat(loam.fails(2, "block fill 0 0 0 9000 0 0 sand")).contains("256 chunks");
        assertThat(loam.fails(2, "block fill 0 0 0 0 512 0 sand")).contains("y goes from -256 to 511");

        for (String inside : new String[] {"-32 0 -32", "31 63 31", "0 0 0"}) {
            assertThat(loam.ok("block get " + inside)).isEqualTo("water");
        }
        for (String outside : new String[] {"-33 0 0", "32 0 0", "0 64 0", "0 0 32"}) {
            assertThat(loam.ok("block get " + outside)).isEqualTo("air");
        }
    }

    @Test
    void persistentTicketsLoadAfterARestartBeforeAnyLoginAndTransientOnesAreGone() throws StartException {
        loam.ok("ticket add -5 9 --radius 1 --reason farm --owner", "a b&c=d");
        loam.ok("ticket add -5 9 --owner visitor --transient");
        assertThat(loam.ok("ticket list --count")).isEqualTo("2");
        assertThat(loam.ok("ticket list --owner visitor")).contains("transient").doesNotContain("farm");

        server.restart();

        eventually(() -> server.status().residentChunks() == 5 * 24);
        assertThat(loam.ok("ticket list"))
                .hasLineCount(2)
                .containsPattern("-5 +9 +a b&c=d +1 +persistent +never +farm");
        assertThat(loam.ok("why -160 0 288")).contains("resident", "a b&c=d on column -5,9: farm");
        assertThat(loam.fails(1, "ticket remove -5 9 --owner visitor")).contains("has no ticket");

        loam.ok("ticket remove -5 9 --owner", "a b&c=d");
        eventually(() -> server.status().residentChunks() == 0);
        assertThat(loam.ok("why -160 0 288")).contains("absent", "nothing");
        server.restart();
        assertThat(loam.ok("ticket list --count")).isEqualTo("0");
    }

    @Test
    void aTicketExpiresAndLetsItsColumnGo() {
        assertThat(loam.json("ticket add 0 0 --owner brief --ttl 1s").has("expires_at"))
                .isTrue();
        loam.ok("ticket add 9 9 --owner lasting --ttl 7d");

        eventually(() -> !loam.ok("ticket list").contains("brief"));
        eventually(() -> server.status().residentChunks() == 24);
        assertThat(loam.ok("ticket list")).contains("lasting");
    }

    @Test
    void statusPlayersAndWhyShowWhoIsOnlineUntilTheyAreKicked() {
        WorldClient ann = server.join("ann");
        eventually(() -> loam.json("status").get("players").getAsInt() == 1);

        assertThat(loam.ok("status")).containsPattern("players +1").containsPattern("storage +ok");
        assertThat(loam.ok("players")).containsPattern("ann +0 +0 +0 +64 .* edit,fly,teleport");
        assertThat(loam.ok("why 0 0 0")).containsPattern("player +ann");

        loam.ok("kick ann --reason lunch");

        assertThat(await(ann.disconnected()).reason()).isEqualTo(Disconnect.Reason.KICKED);
        assertThat(await(ann.disconnected()).detail()).isEqualTo("lunch");
        assertThat(loam.json("players").getAsJsonArray("players")).isEmpty();
        assertThat(loam.fails(1, "kick ann")).contains("not online");
    }

    @Test
    void aBanDisconnectsAndOutlastsARestartUntilItIsLifted() throws StartException {
        WorldClient ann = server.join("ann");

        loam.ok("ban ann --reason lava");

        assertThat(await(ann.disconnected()).reason()).isEqualTo(Disconnect.Reason.BANNED);
        server.restart();
        assertThatThrownBy(() -> server.join("ann")).hasMessageContaining("lava");
        assertThat(loam.ok("bans")).containsPattern("ann +lava");

        loam.ok("unban ann");
        assertThat(server.join("ann").disconnected()).isNotDone();
        assertThat(loam.fails(1, "unban ann")).contains("not banned");
    }

    @Test
    void aTokenLogsInWithItsScopesWhetherOrNotAServerRanWhenItWasMade() throws StartException {
        String byServer = loam.ok("token ann");
        String remote =
                loam.ok("token bob --scope fly --scope teleport --ttl 5m --server", "127.0.0.1:" + info().opsPort());
        server.close();
        String offline = loam.ok("token cy --scope none");
        assertThat(loam.fails(2, "token cy --scope walk")).contains("no scope 'walk'");
        server.restart();

        for (String token : new String[] {byServer, remote, offline}) {
            server.connect(WorldClient.to(info().gameHost(), info().gamePort()).token(token));
        }

        assertThat(loam.json("players").getAsJsonArray("players"))
                .map(player -> player.getAsJsonObject().get("scopes").toString())
                .containsExactly("[\"edit\"]", "[\"fly\",\"teleport\"]", "[]");
    }

    @Test
    void eachMistakeGetsOneLineAndTheRightStatus() {
        assertThat(loam.fails(2, "block set 0 0 0 stnoe")).contains("the nearest name is stone");
        assertThat(loam.fails(2, "block get 0 zero 0")).contains("'zero'");
        assertThat(loam.fails(2, "block get 0 0")).contains("'Z'", "loam block get --help");
        assertThat(loam.fails(1, "block get 0 0 0 --world nether")).contains("no world 'nether'");
        assertThat(loam.fails(2, "why 9223372036854775807 0 0")).contains("outside the world");
        assertThat(loam.fails(2, "ticket add 0 0")).contains("--owner");
        assertThat(loam.fails(2, "ticket add 0 0 --owner me --radius -1")).contains("radius is 0 to");
        assertThat(loam.fails(2, "ticket add 0 0 --owner me --ttl 60")).contains("such as 90s");
        assertThat(loam.fails(2, "token", "a b")).contains("a name is");
        assertThat(loam.fails(2, "statsu")).contains("did you mean", "status");
        assertThat(loam.fails(1, "kick", "a\n\033[2J")).doesNotContain("\033");
        server.close();
        assertThat(loam.fails(1, "status")).contains("no server is running");
    }

    private ServerInfo info() {
        return server.server().info();
    }

    private static void eventually(Callable<Boolean> condition) {
        Awaitility.await().pollInterval(Duration.ofMillis(20)).until(condition);
    }
}
