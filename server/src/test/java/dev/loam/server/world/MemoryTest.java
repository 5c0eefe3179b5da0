package dev.loam.server.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.v1.Disconnect;
import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.storage.StorageException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryTest {
    private static final long BUDGET_BYTES = 8 << 20;
    private static final BlockPos JUNGLE = new BlockPos(10_000, 0, 0);

    private final Env env = new Env(BUDGET_BYTES, "loading.distance=256");
    private final MockClient ann = env.join("ann");

    /** A view of the jungle would take twice the budget. */
    @BeforeEach
    void plantTheJungle() throws StorageException {
        env.storeNoise(ann.sphere(8).stream()
                .map(chunk -> chunk.plus(JUNGLE.chunk().x(), 0, 0))
                .toList());
    }

    @Test
    void viewsShrinkAndLoginsAreRefusedUntilThereIsRoomAgain() {
        ann.teleport(JUNGLE);
        for (int tick = 0; tick < 400; tick++) {
            env.tick();
            assertThat(env.status().residentBytes())
                    .as("within the batches in flight of the budget")
                    .isLessThan(BUDGET_BYTES + 4 * 64 * 8192);
        }
        assertThat(ann.radii().getLoadRadius()).isBetween(2, 7);
        assertThat(ann.hasWholeView()).isTrue();
        assertThat(env.status().neededBytes()).isLessThan(BUDGET_BYTES);
        assertThat(env.join("bob").dropped()).isEqualTo(Disconnect.Reason.OVERLOADED);

        ann.teleport(new BlockPos(0, 0, 0));
        env.run(Duration.ofSeconds(20));
        assertThat(ann.radii().getLoadRadius()).isEqualTo(8);
        assertThat(ann.hasWholeView()).isTrue();
        assertThat(env.join("bob").hasWholeView()).isTrue();
    }

    @Test
    void theCacheGivesWayBeforeAnyView() {
        ann.setViewDistance(96);
        for (int dx = -5; dx <= 5; dx += 5) {
            for (int dz = -5; dz <= 5; dz++) {
                for (int dy : new int[] {-4, 4}) {
                    ann.teleport(JUNGLE.plus(32L * dx, 32L * dy, 32L * dz));
                    env.ticks(2);
                    assertThat(env.status().shortOfMemory()).isFalse();
                }
            }
        }
        assertThat(env.count("loam.chunk.unloads")).isPositive();
        assertThat(env.status().residentBytes()).isLessThan(BUDGET_BYTES);
    }
}
