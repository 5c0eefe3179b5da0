package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads the files as Compose does, which needs no engine. */
@Tag("system")
class ComposeTest {
    private static final String WITH_BOTS = "--profile bots";

    @Test
    void botsComeOnlyWithTheirProfile() throws IOException {
        assertThat(compose("config -q")).isEmpty();
        assertThat(compose("config --services").lines()).containsExactlyInAnyOrder("loam", "prometheus", "grafana");
        assertThat(services(WITH_BOTS).keySet()).contains("bots");
    }

    @Test
    void onlyTheGamePortIsPublishedBeyondLoopback() throws IOException {
        assertThat(ofEveryService("ports"))
                .filteredOn(
                        port -> !port.has("host_ip") || !text(port, "host_ip").equals("127.0.0.1"))
                .map(port -> text(port, "target"))
                .containsExactly("7450", "7451");
    }

    @Test
    void grafanaHasNoAccountAndSoNoDefaultPassword() throws IOException {
        JsonObject services = services(WITH_BOTS);
        assertThat(variable(services, "grafana", "GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION"))
                .isEqualTo("true");
        assertThat(variable(services, "grafana", "GF_AUTH_ANONYMOUS_ORG_ROLE")).isEqualTo("Viewer");
    }

    @Test
    void whatItMountsFromTheCheckoutExists() throws IOException {
        assertThat(ofEveryService("volumes"))
                .filteredOn(volume -> text(volume, "type").equals("bind"))
                .isNotEmpty()
                .allSatisfy(
                        volume -> assertThat(Path.of(text(volume, "source"))).isNotEmptyDirectory());
    }

    @Test
    void inTheClusterThreeServersShareADatabaseThatIsNotPublishedAndEachPublishesThePortsThatItAdvertises()
            throws IOException {
        JsonObject services = services("-f cluster.yaml");

        assertThat(services.keySet()).containsExactlyInAnyOrder("postgres", "a", "b", "c");
        assertThat(services.getAsJsonObject("postgres").has("ports")).isFalse();
        assertThat(variable(services, "postgres", "POSTGRES_PASSWORD")).isEqualTo("chosen");
        List<String> all = new ArrayList<>();
        for (String server : List.of("a", "b", "c")) {
            List<String> open = services.getAsJsonObject(server).getAsJsonArray("ports").asList().stream()
                    .map(JsonElement::getAsJsonObject)
                    .filter(port -> !port.has("host_ip") && text(port, "target").equals(text(port, "published")))
                    .map(port -> text(port, "published"))
                    .toList();
            assertThat(open)
                    .containsExactly(
                            variable(services, server, "LOAM_NETWORK_PORT"),
                            variable(services, server, "LOAM_NETWORK_WEBSOCKET_PORT"));
            assertThat(variable(services, server, "LOAM_STORAGE_PASSWORD")).isEqualTo("chosen");
            all.addAll(open);
        }
        assertThat(all).doesNotHaveDuplicates();
    }

    private static String variable(JsonObject services, String service, String name) {
        return text(services.getAsJsonObject(service).getAsJsonObject("environment"), name);
    }

    private static List<JsonObject> ofEveryService(String list) throws IOException {
        return services(WITH_BOTS).asMap().values().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(service -> service.has(list))
                .flatMap(service -> service.getAsJsonArray(list).asList().stream())
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    private static JsonObject services(String options) throws IOException {
        return JsonParser.parseString(compose(options + " config --format json"))
                .getAsJsonObject()
                .getAsJsonObject("services");
    }

    private static String text(JsonObject object, String member) {
        return object.get(member).getAsString();
    }

    private static String compose(String arguments) throws IOException {
        ProcessBuilder compose = new ProcessBuilder(("docker-compose " + arguments).split(" ", -1));
        compose.environment().put("DATABASE_PASSWORD", "chosen");
        return Program.run(compose.directory(Program.CHECKOUT.resolve("docker").toFile()));
    }
}
