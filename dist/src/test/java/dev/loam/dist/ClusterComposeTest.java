package dev.loam.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads the cluster's file as Compose does, which needs no engine. */
@Tag("system")
class ClusterComposeTest {
    @Test
    void threeServersShareADatabaseThatIsNotPublishedAndEachPublishesThePortsThatItAdvertises() throws IOException {
        ProcessBuilder compose = new ProcessBuilder(
                        "docker-compose", "-f", "cluster.yaml", "config", "--format", "json")
                .directory(Program.CHECKOUT.resolve("docker").toFile());
        compose.environment().put("DATABASE_PASSWORD", "chosen");
        JsonObject services =
                JsonParser.parseString(Program.run(compose)).getAsJsonObject().getAsJsonObject("services");

        assertThat(services.keySet()).containsExactlyInAnyOrder("postgres", "a", "b", "c");
        assertThat(services.getAsJsonObject("postgres").has("ports")).isFalse();
        assertThat(variable(services, "postgres", "POSTGRES_PASSWORD")).isEqualTo("chosen");
        List<String> all = new ArrayList<>();
        for (String server : List.of("a", "b", "c")) {
            List<String> open = services.getAsJsonObject(server).getAsJsonArray("ports").asList().stream()
                    .map(JsonElement::getAsJsonObject)
                    .filter(port -> !port.has("host_ip")
                            && port.get("target")
                                    .getAsString()
                                    .equals(port.get("published").getAsString()))
                    .map(port -> port.get("published").getAsString())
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
        return services.getAsJsonObject(service)
                .getAsJsonObject("environment")
                .get(name)
                .getAsString();
    }
}
