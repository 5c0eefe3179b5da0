package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads the file as Compose does, which needs no engine. */
@Tag("system")
class ComposeTest {
    @Test
    void botsComeOnlyWithTheirProfile() throws IOException {
        assertThat(compose("config", "-q")).isEmpty();
        assertThat(compose("config", "--services").lines()).containsExactlyInAnyOrder("loam", "prometheus", "grafana");
        assertThat(services().keySet()).contains("bots");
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
        JsonObject environment = services().getAsJsonObject("grafana").getAsJsonObject("environment");
        assertThat(text(environment, "GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION"))
                .isEqualTo("true");
        assertThat(text(environment, "GF_AUTH_ANONYMOUS_ORG_ROLE")).isEqualTo("Viewer");
    }

    @Test
    void whatItMountsFromTheCheckoutExists() throws IOException {
        assertThat(ofEveryService("volumes"))
                .filteredOn(volume -> text(volume, "type").equals("bind"))
                .isNotEmpty()
                .allSatisfy(
                        volume -> assertThat(Path.of(text(volume, "source"))).isNotEmptyDirectory());
    }

    private static List<JsonObject> ofEveryService(String list) throws IOException {
        return services().asMap().values().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(service -> service.has(list))
                .flatMap(service -> service.getAsJsonArray(list).asList().stream())
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    private static JsonObject services() throws IOException {
        return JsonParser.parseString(compose("--profile", "bots", "config", "--format", "json"))
                .getAsJsonObject()
                .getAsJsonObject("services");
    }

    private static String text(JsonObject object, String member) {
        return object.get(member).getAsString();
    }

    private static String compose(String... arguments) throws IOException {
        List<String> command =
                Stream.concat(Stream.of("docker-compose"), Stream.of(arguments)).toList();
        return Program.run(new ProcessBuilder(command)
                .directory(Program.CHECKOUT.resolve("docker").toFile()));
    }
}
