package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.server.storage.Table;

/** Crashes and orderly stops, at any moment. A stop leaves nothing for recovery to do. */
final class Restarts implements Part {
    private final Simulation sim;
    private boolean stopping;

    Restarts(Simulation sim) {
        this.sim = sim;
        sim.offerSometimes("crash", 1, () -> {
            if (sim.chance(0.5)) {
                sim.count(sim.env.store.keys(Table.JOURNAL).isEmpty() ? "crashes" : "crashes with a journal");
                sim.restart();
            }
        });
        sim.offerSometimes("begin to stop", 1, () -> {
            if (sim.chance(0.3)) {
                stopping = true;
                sim.env.world().stop();
            }
        });
        sim.offer("start again once stopped", 20, this::restartIfStopped);
    }

    @Override
    public void started() {
        stopping = false;
    }

    @Override
    public void heal() {
        if (stopping) {
            sim.env.runUntil(sim.env.world()::hasStopped);
            restartIfStopped();
        }
    }

    private void restartIfStopped() {
        if (sim.env.world().hasStopped()) {
            assertThat(sim.env.store.keys(Table.JOURNAL))
                    .as("the journal after a stop")
                    .isEmpty();
            sim.count("orderly stops");
            sim.restart();
        }
    }
}
