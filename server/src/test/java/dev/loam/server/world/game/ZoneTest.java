package dev.loam.server.world.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.PagePos;
import dev.loam.server.config.WorldConfig;
import dev.loam.server.fixture.Env;
import dev.loam.server.world.Heading;
import dev.loam.server.world.HeightRange;
import dev.loam.server.world.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ZoneTest {
    @Test
    void aZoneIsTheUnionOfItsViewsAndReportsEveryFlip() {
        Random random = new Random(1);
        Set<ChunkPos> reported = new HashSet<>();
        Zone zone = new Zone((page, slots) -> PagePos.forEachSlot(slots, slot -> {
            if (!reported.remove(page.chunk(slot))) {
                reported.add(page.chunk(slot));
            }
        }));
        View nowhere = View.empty(new HeightRange(-2, 2));
        List<View> views = new ArrayList<>(Collections.nCopies(9, nowhere));
        for (int step = 0; step < 500; step++) {
            int which = random.nextInt(views.size());
            ChunkPos center = new ChunkPos(random.nextInt(-3, 4), 0, random.nextInt(-3, 4));
            View next = step % 7 == 0 ? nowhere : views.get(which).moveTo(center, new View.Radii(2, 3), Heading.NONE);
            zone.move(views.set(which, next), next);
            for (int i = 0; i < 50; i++) {
                ChunkPos chunk = new ChunkPos(random.nextInt(-7, 8), random.nextInt(-3, 4), random.nextInt(-7, 8));
                boolean held = views.stream().anyMatch(view -> view.holds(chunk));
                assertThat(List.of(zone.covers(chunk), reported.contains(chunk)))
                        .containsOnly(held);
            }
        }
        views.forEach(view -> zone.move(view, nowhere));
        assertThat(zone.memoryBytes()).isZero();
    }

    @Test
    void shorteningTheLoadDistanceAloneShortensTheZones() {
        WorldConfig usual = Env.config("loading.distance=256").world();
        assertThat(usual.updates().zone()).isEqualTo(new WorldConfig.Zone(112, 144));
        assertThat(usual.entities().zone()).isEqualTo(new WorldConfig.Zone(176, 208));
        assertThat(Env.config("loading.distance=32").world().entities().zone()).isEqualTo(new WorldConfig.Zone(16, 48));
    }

    @Test
    void oneDistanceCapsAllZonesAndOneScaleWidensTheirHysteresis() {
        WorldConfig config = Env.config(
                        "loading.distance=256", "simulation.distance=100", "simulation.hysteresis_scale=2")
                .world();
        assertThat(config.updates().zone()).isEqualTo(new WorldConfig.Zone(68, 132));
        assertThat(config.visibility()).isEqualTo(new WorldConfig.Visibility(100, 16));
    }

    @Test
    void settingsThatContradictEachOtherAreRefused() {
        assertThatThrownBy(() -> Env.config("updates.distance=100"))
                .hasMessageContaining("must be at most loading.distance = 64");
        assertThatThrownBy(() -> Env.config("simulation.distance=65"))
                .hasMessageContaining("must be at most loading.distance");
        assertThatThrownBy(() -> Env.config("simulation.hysteresis_scale=8"))
                .hasMessageContaining("must be above updates.hysteresis");
    }
}
