package dev.loam.server.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.server.config.Settings.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigSourceTest {
    @TempDir
    Path folder;

    @Test
    void theDefaultsStayOnLoopbackAndPinNothing() {
        ServerConfig config = set().config();
        assertThat(List.of(config.network().bind(), config.ops().bind())).containsOnly("127.0.0.1");
        assertThat(config.auth().mode()).isEqualTo(ServerConfig.Auth.Mode.TOKEN);
        assertThat(config.world().terrain()).isEqualTo(new WorldConfig.Terrain(null, null, null, null, null, null));
        assertThat(config.world().rules().border()).isEqualTo((1L << 60) - 1024);
        assertThat(config.world().loading().cacheBytes()).isEqualTo(256 << 20);
    }

    @Test
    void laterSourcesWinAndEachValueKnowsItsOrigin() throws IOException {
        Path file = write("network { port = 1\nwebsocket_port = 2 }\nops.port = 3");
        Settings settings = new ConfigSource(
                        file,
                        Map.of("LOAM_NETWORK_WEBSOCKET_PORT", "20", "LOAM_OPS_PORT", "30"),
                        List.of("ops.port=299", "ops.port=300"))
                .load();
        assertThat(settings.entries())
                .contains(
                        new Entry("network.port", "1", file + ":1"),
                        new Entry("network.websocket_port", "20", "LOAM_NETWORK_WEBSOCKET_PORT"),
                        new Entry("ops.port", "300", "--set"),
                        new Entry("players.max", "5000", "default"));
        assertThat(settings.config().ops().port()).isEqualTo(300);
    }

    @Test
    void aWorldsOwnValueWinsOverTheGeneralOne() throws IOException {
        Path file = write("worlds.main { spawn.radius = 7, world.seed = -9223372036854775807 }");
        WorldConfig world = new ConfigSource(
                        file, Map.of("LOAM_WORLDS_MAIN_RULES_REACH", "5"), List.of("spawn.radius=9"))
                .load()
                .config()
                .world();
        assertThat(world.spawn().radius()).isEqualTo(7);
        assertThat(world.rules().reach()).isEqualTo(5);
        assertThat(world.terrain().seed()).isEqualTo(-Long.MAX_VALUE);
    }

    @Test
    void eachKeyOfAWorldCanBeSetForOneWorldByAnOptionOrAVariable() {
        List<Settings.Entry> own = set("worlds.moon.spawn.radius=1").entries().stream()
                .filter(entry -> entry.key().startsWith("worlds.moon."))
                .toList();
        Map<String, String> variables = new HashMap<>();
        own.forEach(entry ->
                variables.put("LOAM_" + entry.key().replace('.', '_').toUpperCase(Locale.ROOT), entry.value()));
        List<String> sets =
                own.stream().map(entry -> entry.key() + "=" + entry.value()).toList();

        assertThat(sets).contains("worlds.moon.fog.enabled=true", "worlds.moon.entities.visibility_distance=128");
        assertThat(new ConfigSource(null, variables, sets).load().config().worldNames())
                .containsExactly("main", "moon");
    }

    @Test
    void theUnloadDistanceFollowsTheLoadDistance() {
        assertThat(set("loading.distance=1024").config().world().loading().unloadDistance())
                .isEqualTo(1088);
    }

    @Test
    void aSetValueMayBeBareOrQuoted() {
        ServerConfig config = set("network.bind=::1", "backup.directory=\"a \\\"b\\\"\"", "loading.cache_size=0")
                .config();
        assertThat(config.network().bind()).isEqualTo("::1");
        assertThat(config.backup().directory()).isEqualTo(Path.of("a \"b\""));
        assertThat(config.world().loading().cacheBytes()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            loading.distanse=1 | unknown key loading.distanse (--set); the nearest valid key is loading.distance
            seed=1 | the nearest valid key is world.seed
            worlds.Nether.spawn.radius=1 | cannot name a world
            worlds.main.players.max=1 | unknown key worlds.main.players.max
            players.max | has no value
            players.max=many | players.max = many (--set) must be a whole number from 1 to 65536
            players.max=1.5 | must be a whole number
            players.max=65537 | must be a whole number
            players.max=1e999999999 | must be a whole number
            world.seed=9223372036854775808 | must be a whole number
            rules.walk_speed=NaN | must be a number
            network.login_timeout=10 | must be a time with its unit
            loading.cache_size=-1 | must be a size
            spawn.keep_loaded=maybe | must be true or false
            network.bind=localhost:7450 | without a port
            network.bind=none | must be an IP address
            auth.audience="open | not a quoted string
            world.shape=donut | must be one of plane, planet
            world.radius=1000 | needs world.shape = planet
            auth.algorithm=HS256 | must be one of ES256
            loading.unload_distance=256 | must be above loading.distance = 256 (default)
            loading.distance=225 loading.unload_distance=250 | try 288 or more
            worlds.main.spawn.radius=-1 | worlds.main.spawn.radius = -1 (--set)
            world.min_y=-10 | multiple of 32
            world.max_y=512 | 1 below a multiple of 32
            world.min_y=0 world.max_y=-1 | must be above world.min_y
            world.min_y=-32 world.max_y=4095 | by less than 4096
            visibility.distance=505 | at most 512
            visibility.distance=8 | must be above visibility.hysteresis
            ops.port=7450 | must differ from network.port = 7450 (default)
            tls.certificate=a.pem | needs tls.private_key
            auth.issuer=studio | needs auth.jwks
            auth.mode=open auth.jwks=keys.json | would go unchecked
            auth.jwks=http://keys.example/jwks | http only on loopback
            """)
    void aMistakeIsExplainedInOneLine(String sets, String message) {
        assertThatThrownBy(() -> set(sets.split(" ", -1)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("\n");
    }

    @Test
    void aMistakeInTheFileNamesItsLine() throws IOException {
        assertThatThrownBy(() -> load(write("\nloading {\n  distanse = 3\n}")))
                .hasMessageContaining("loading.distanse (" + folder.resolve("loam.conf") + ":3)");
        assertThatThrownBy(() -> load(write("players.max = [1]"))).hasMessageContaining("not a list");
        assertThatThrownBy(() -> load(write("loading {\n distance = 64")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("loam.conf: 2");
        assertThatThrownBy(() -> load(write("# seats\rplayers.max = 9"))).hasMessageContaining("CR alone");
        assertThatThrownBy(() -> load(folder.resolve("absent.conf"))).hasMessageContaining("absent.conf");
        assertThatThrownBy(() -> load(Files.writeString(folder.resolve("wide.conf"), "players.max = 1", UTF_16)))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void anUnknownVariableIsRefusedWithoutItsValue() {
        assertThatThrownBy(() -> new ConfigSource(null, Map.of("LOAM_PLAYER_MAX", "hunter2"), List.of()).load())
                .hasMessageContainingAll("LOAM_PLAYER_MAX", "LOAM_PLAYERS_MAX")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void variablesThatAreNotSettingsArePassedOver() {
        Map<String, String> environment = Map.of(
                "LOAM_ADMIN_TOKEN", "secret",
                "LOAM_WORLD_SEED", "",
                "LOAM_SERVICE_HOST", "10.0.0.1",
                "LOAM_PORT_7450_TCP_PORT", "7450",
                "LOAM_OPS_PORT", "tcp://10.0.0.1:7452");
        assertThat(new ConfigSource(null, environment, List.of()).load().entries())
                .isEqualTo(set().entries());
    }

    @Test
    void aFileMayIncludeAnotherAndUseVariables() throws IOException {
        Files.writeString(folder.resolve("other.conf"), "spawn.radius = 5");
        Path file = write("include \"other.conf\"\nplayers.max = ${SEATS}\nrules.reach = ${?UNSET}");
        Settings settings = new ConfigSource(file, Map.of("SEATS", "9"), List.of()).load();
        assertThat(settings.config())
                .isEqualTo(set("spawn.radius=5", "players.max=9").config());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFplayers.max = 9",
                "# seats\r\n\r\nplayers {\r\n\tmax = 9 \r\n}\r\n",
                "players.max\u00A0=\u00A09",
                "{\"players\": {\"max\": \"9\"}}"
            })
    void aFileReadsTheSameHoweverItWasSaved(String text) throws IOException {
        assertThat(load(write(text)).config()).isEqualTo(set("players.max=9").config());
    }

    @Test
    void noSecretInAUrlIsShown() {
        Settings settings = set("auth.jwks=https://keys.example/jwks?key=hunter2");
        assertThat(settings.config().auth().jwks()).endsWith("hunter2");
        assertThat(settings.entries()).contains(new Entry("auth.jwks", "https://keys.example/jwks?***", "--set"));
        assertThatThrownBy(() -> set("auth.jwks=https://me:hunter2@keys.example/"))
                .hasMessageContaining("no password")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void settingsDifferInMeaningAndNotInSpelling() {
        Settings changed = set("loading.cache_time=120s", "loading.distance=64", "world.seed=1");
        assertThat(changed.differingKeys(set()))
                .containsExactly("loading.distance", "loading.unload_distance", "world.seed");
    }

    @Test
    void theExamplesLoad() {
        assertThat(load(Path.of("../config/loam.conf")).config().maxPlayers()).isEqualTo(1000);
        assertThat(load(Path.of("../config/small.conf")).config().memoryLimitBytes())
                .isLessThan(1L << 30);
    }

    @Test
    void theManualListsEveryKeyWithItsDefault() throws IOException {
        List<String> documented = Pattern.compile("(?m)^\\| `(\\w+\\.[\\w.]+)` \\| ([^|]+) \\|[^|]*\\|[^|]*\\|$")
                .matcher(Files.readString(Path.of("../docs/configuration.md")))
                .results()
                .map(row -> row.group(1) + " = " + row.group(2))
                .toList();
        assertThat(set().entries().stream().map(entry -> entry.key() + " = " + entry.value()))
                .containsExactlyInAnyOrderElementsOf(documented);
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("loam.conf"), text);
    }

    private static Settings load(Path file) {
        return new ConfigSource(file, Map.of(), List.of()).load();
    }

    private static Settings set(String... sets) {
        return new ConfigSource(null, Map.of(), List.of(sets)).load();
    }
}
