package dev.loam.server.simulator;

import dev.loam.server.fixture.MemoryStore.WriteFault;
import java.util.List;

/** Spells in which reads fail, or writes do, before or after they have been applied. */
final class DiskFaults implements Part {
    private final Simulation sim;

    DiskFaults(Simulation sim) {
        this.sim = sim;
        sim.offerSometimes("fail writes", 1, () -> {
            int percent = sim.oneOf(30, 60, 100);
            sim.env.store.failWrites(() -> fails(percent, "failed writes")
                    ? sim.pick(List.of(WriteFault.BEFORE_APPLYING, WriteFault.AFTER_APPLYING))
                    : WriteFault.NONE);
        });
        sim.offerSometimes("fail reads", 1, () -> {
            int percent = sim.oneOf(10, 50, 100);
            sim.env.store.failReads(() -> fails(percent, "failed reads"));
        });
        sim.offer("mend the disk", 3, this::heal);
    }

    @Override
    public void heal() {
        sim.env.store.heal();
    }

    private boolean fails(int percent, String event) {
        boolean fails = sim.random.nextInt(100) < percent;
        if (fails) {
            sim.count(event);
        }
        return fails;
    }
}
