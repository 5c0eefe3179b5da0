package dev.loam.server.cli;

import static dev.loam.server.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.client.WorldClient;
import dev.loam.protocol.BlockPos;
import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.server.LogLines;
import dev.loam.server.Postgres;
import dev.loam.server.TestServer;
import dev.loam.server.embed.StartException;
import dev.loam.server.storage.Keys;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that work on a stopped world, with that world in PostgreSQL. */
@Tag("system")
class PostgresCommandsTest {
    private static final BlockPos GROUND = new BlockPos(0, -1, 0);
    private static final Position AWAY = Position.standingIn(new BlockPos(5, 0, 5));

    private final Postgres postgres = new Postgres();

    @TempDir
    Path dir;

    @Test
    void aWorldIsCopiedToTheDatabaseAndBackWithAllThatBelongsToIt() throws Exception {
        Cli first = cli("first");
        try (TestServer server =
                new TestServer(first.data(), "world.generator=flat", "worlds.space.world.generator=void")) {
            WorldClient ada = server.connect(server.player("ada").start(AWAY));
            await(ada.setBlock(GROUND, ada.world().blockId("stone")));
            first.ok("ticket add 9 9 --owner farm");
            first.ok("ban eve");
            assertThat(first.fails(1, "copy --to postgres", there())).contains("in use");
        }
        Cli.Result copied = first.run("copy --to postgres", there());
        assertThat(copied.out()).as(copied.err()).contains("verified", "player 1", "ticket 1", "ban 1");
        assertThat(copied.err()).contains("also has space");
        assertThat(first.fails(1, "copy --to postgres", there())).contains("--replace");

        Cli member = cli("member");
        try (TestServer server = serve(member)) {
            assertIsTheWorld(server, member);
            member.ok("block set 1 -1 0 dirt");
            assertThat(first.fails(1, "copy --to folder --replace", there())).contains("in use by");
        }
        assertThat(member.fails(2, "check")).contains("set storage.url");
        assertThat(member.fails(1, "backup", dir.resolve("backups"))).contains("pg_dump");
        assertThat(member.fails(1, "restore", dir.resolve("backups"))).contains("pg_restore");

        first.ok("copy --to folder --replace", there());
        assertThat(first.ok("check")).contains("none damaged", "world 2");
        try (TestServer server = new TestServer(first.data())) {
            assertIsTheWorld(server, first);
            assertThat(first.ok("block get 1 -1 0")).isEqualTo("dirt");
        }
    }

    @Test
    void aCopyThatReadsBackDifferentlyFailsAndIsNeverServed() throws Exception {
        Cli source = cli("source");
        source.ok("pregen --radius 32");
        assertThat(source.fails(1, "check", there())).contains("there is no world");
        postgres.query("""
                CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.value = NEW.value || '!'; RETURN NEW; END $$;
                CREATE TRIGGER spoil BEFORE INSERT ON loam_chunk FOR EACH ROW EXECUTE FUNCTION spoil()""");

        assertThat(source.fails(1, "copy --to postgres", there())).contains("chunk records read back differently");
        assertThatThrownBy(() -> serve(cli("member"))).hasMessageContaining("not finished");
        postgres.query("DROP TRIGGER spoil ON loam_chunk");
        source.ok("copy --to postgres", there());
        assertThat(source.ok("check", there())).contains("none damaged");
    }

    @Test
    void terrainIsImportedExportedCheckedAndRepairedWhileNoServerHasTheWorld() throws Exception {
        Cli folder = cli("folder");
        Cli tool = cli("tool");
        String box = " --from 0,-1,0 --to 1,0,1 --blocks " + dir.resolve("blocks");
        folder.ok("export " + dir.resolve("in.gz") + box + " --set world.seed=1");
        String load = "import " + dir.resolve("in.gz") + " --blocks " + dir.resolve("blocks");

        assertThat(tool.ok(load, there())).contains("8 chunks");
        tool.ok("export " + dir.resolve("out.gz") + box, there());
        assertThat(dir.resolve("out.gz")).hasSameBinaryContentAs(dir.resolve("in.gz"));
        assertThat(tool.data()).doesNotExist();

        String key = HexFormat.of().formatHex(new Keys("main").chunk(new ChunkPos(1, 0, 1)));
        postgres.query("UPDATE loam_chunk SET value = 'rubbish' WHERE key = '\\x" + key + "'");
        assertThat(tool.run("check", there()).out()).contains("chunk 1,0,1", "1 damaged");
        tool.ok("repair chunk 1 0 1", there());
        assertThat(tool.ok("check", there())).contains("none damaged", "quarantine 1");
        assertThat(tool.ok("pregen --radius 0", there())).contains("new chunks");

        String token = tool.ok("token ada", there());
        try (TestServer server = serve(cli("member"))) {
            server.connect(server.player("ada").token(token));
            assertThat(tool.fails(1, load, there())).contains("in use by");
        }
    }

    @Test
    void aDatabaseThatRefusesIsNamedAndItsPasswordIsNot() throws Exception {
        try (LogLines log = new LogLines()) {
            String url = postgres.settings().get(0);
            assertThat(cli("a").fails(1, "serve --set", url + "&password=qzx9"))
                    .contains("127.0.0.1:" + postgres.port(), "authentication failed")
                    .doesNotContain("qzx");
            try (TestServer server = serve(cli("b"))) {
                assertThat(cli("b").ok("config")).contains("jdbc:postgresql:").doesNotContain("qzx");
                server.join("ada");
            }
            assertThat(log.take().toString()).doesNotContain("qzx");
        }
    }

    private static void assertIsTheWorld(TestServer server, Cli cli) {
        assertThat(server.join("ada").position()).isEqualTo(AWAY);
        assertThat(cli.ok("block get 0 -1 0")).isEqualTo("stone");
        assertThat(cli.ok("ticket list")).contains("farm");
        assertThat(cli.ok("bans")).contains("eve");
    }

    private TestServer serve(Cli cli) throws StartException {
        return new TestServer(cli.data(), postgres.settings().toArray(String[]::new));
    }

    private Cli cli(String name) {
        return new Cli(dir.resolve(name));
    }

    private Object[] there() {
        return postgres.settings().stream()
                .flatMap(setting -> Stream.of("--set", setting))
                .toArray();
    }
}
