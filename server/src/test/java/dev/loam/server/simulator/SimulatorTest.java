package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Runs seeds from {@code -Dsimulator.first} on, as many as {@code -Dsimulator.seeds}. */
class SimulatorTest {
    private static final int USUAL_SEEDS = 300;
    private static final int USUAL_GAME_SEEDS = 60;
    private static final Logger LOG = (Logger) LoggerFactory.getLogger("dev.loam");

    @BeforeAll
    static void silenceTheFaults() {
        LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void logAgain() {
        LOG.setLevel(null);
    }

    @Test
    void aGamesUpdatesDataAndEntitiesStayWholeAndAllComesToRest() {
        int seeds = Integer.getInteger("simulator.seeds", USUAL_GAME_SEEDS);
        Map<String, Long> tally = run(seeds, true);
        if (seeds >= USUAL_GAME_SEEDS) {
            assertThat(tally)
                    .as("what the runs reached")
                    .containsKeys(
                            "requests COMMITTED",
                            "requests REFUSED",
                            "requests STORAGE_UNAVAILABLE",
                            "crashes with a journal",
                            "recoveries with machines running",
                            "shuttles seen");
        }
    }

    private static Map<String, Long> run(int seeds, boolean ofGame) {
        long first = Long.getLong("simulator.first", 1);
        Map<String, Long> tally = new TreeMap<>();
        for (long seed = first; seed < first + seeds; seed++) {
            Simulation simulation = new Simulation(seed, ofGame);
            simulation.run();
            simulation.tally().forEach((event, count) -> tally.merge(event, (long) count, Long::sum));
        }
        System.out.println(seeds + " seeds: " + tally);
        return tally;
    }

    @Test
    void nothingAcknowledgedIsLostAndAllComesToRest() {
        int seeds = Integer.getInteger("simulator.seeds", USUAL_SEEDS);
        Map<String, Long> tally = run(seeds, false);
        if (seeds >= USUAL_SEEDS) {
            assertThat(tally)
                    .as("what the runs reached")
                    .containsKeys(
                            "edits COMMITTED",
                            "edits UNEXPECTED_BLOCK",
                            "edits STORAGE_UNAVAILABLE",
                            "edits CHUNK_UNAVAILABLE",
                            "crashes with a journal",
                            "crashes in recovery",
                            "orderly stops",
                            "failed reads",
                            "damaged chunks met",
                            "tickets restored",
                            "edited chunks sent",
                            "views converged");
        }
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 1; seed <= 15; seed++) {
            boolean ofGame = seed % 3 == 0;
            assertThat(new Simulation(seed, ofGame).run())
                    .as("seed %d", seed)
                    .isEqualTo(new Simulation(seed, ofGame).run());
        }
    }
}
