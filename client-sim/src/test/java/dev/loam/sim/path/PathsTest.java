package dev.loam.sim.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class PathsTest {
    @Test
    void aWalkerStaysInTheSquareAndCoversFiveBlocksASecond() {
        for (int bot = 0; bot < 20; bot++) {
            CrowdPath path = new CrowdPath(1, bot);
            double walked = 0;
            for (int tick = 0; tick < 4000; tick++) {
                Waypoint here = path.at(tick / 20.0);
                assertThat(Math.max(Math.abs(here.x()), Math.abs(here.z()))).isLessThanOrEqualTo(128);
                walked += distance(here, path.at((tick + 1) / 20.0));
            }
            assertThat(walked).isCloseTo(1000, within(3.0));
        }
    }

    @Test
    void fliersNeverShareTerrain() {
        for (int bot = 0; bot < 150; bot++) {
            for (int other = 0; other < bot; other++) {
                for (int seconds : new int[] {0, 30, 600}) {
                    assertThat(distance(new FlyPath(1, bot, 20).at(seconds), new FlyPath(1, other, 20).at(seconds)))
                            .isGreaterThan(640);
                }
            }
        }
    }

    @Test
    void theSeedAloneDecidesAPath() {
        assertThat(new CrowdPath(1, 3).at(9))
                .isEqualTo(new CrowdPath(1, 3).at(9))
                .isNotEqualTo(new CrowdPath(2, 3).at(9));
        assertThat(new FlyPath(1, 3, 20).at(9)).isNotEqualTo(new FlyPath(2, 3, 20).at(9));
        assertThat(new ScatterPath(1, 3, 100).stop(4)).isNotEqualTo(new ScatterPath(1, 4, 100).stop(3));
    }

    private static double distance(Waypoint a, Waypoint b) {
        return Math.hypot(a.x() - b.x(), a.z() - b.z());
    }
}
