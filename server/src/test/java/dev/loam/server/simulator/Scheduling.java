package dev.loam.server.simulator;

import dev.loam.server.fixture.Env;
import dev.loam.server.fixture.Jobs;
import dev.loam.server.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs the server's threads a little at a time and in any order, and now and then starves one. */
final class Scheduling implements Part {
    private final List<Jobs> threads = new ArrayList<>();

    Scheduling(Simulation sim) {
        Env env = sim.env;
        threads.addAll(List.of(env.workers, env.writer));
        threads.addAll(env.loopThreads);
        sim.offer("step the world", 40, env::step);
        sim.offer("let a moment pass", 20, () -> env.advance(sim.random.nextLong(World.TICK_NANOS)));
        sim.offer("tick", sim.oneOf(5, 20, 40), env::tick);
        sim.offerSometimes("let time pass", 1, () -> env.ticks(sim.random.nextInt(30)));
        sim.offerSometimes("freeze", 1, () -> env.advance(TimeUnit.SECONDS.toNanos(sim.oneOf(1, 1, 3, 11))));
        sim.offer("run any job of a worker", 20, () -> {
            if (env.workers.waiting() > 0) {
                env.workers.run(sim.random.nextInt(env.workers.waiting()));
            }
        });
        sim.offer("run the writer", 10, env.writer::runAll);
        sim.offer("run a loop", 20, () -> sim.pick(env.loopThreads).runAll());
        sim.offer(
                "carry a link",
                20,
                () -> env.clients().stream().filter(client -> sim.chance(0.5)).forEach(client -> client.link.carry()));
        sim.offerSometimes("starve a thread", 3, () -> sim.pick(threads).pause());
        sim.offer("feed all threads", 3, this::heal);
    }

    @Override
    public void heal() {
        threads.forEach(Jobs::resume);
    }
}
