package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.Scope;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginRushTest {
    private final Env env = new Env("loading.distance=32", "world.generator=void");

    @Test
    void aRushIsLetInOverSeveralTicksWithoutThoseWhoGaveUp() {
        List<MockClient> rush = IntStream.range(0, 200)
                .mapToObj(i -> env.connect(new Arrival("player" + i, EnumSet.allOf(Scope.class), 0, null)))
                .toList();
        env.settle();
        assertThat(rush).filteredOn(client -> client.welcome() != null).hasSize(50);
        rush.get(199).leave();
        env.ticks(4);
        assertThat(rush.subList(0, 199)).allMatch(client -> client.welcome() != null);
        assertThat(env.status().players()).isEqualTo(199);
    }
}
