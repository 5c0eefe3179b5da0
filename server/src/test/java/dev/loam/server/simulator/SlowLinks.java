package dev.loam.server.simulator;

import dev.loam.server.fixture.MockClient;
import java.time.Duration;

/** Links that are narrow, long, unread or unwritable. */
final class SlowLinks implements Part {
    private final Simulation sim;

    SlowLinks(Simulation sim) {
        this.sim = sim;
        sim.offerToPlayers(
                "slow a link",
                sim.oneOf(0, 2),
                client -> client.link.shape(sim.oneOf(500_000, 10_000_000), Duration.ofMillis(sim.oneOf(10, 300))));
        sim.offerToPlayers("stop reading", sim.oneOf(0, 2), client -> client.link.setStalled(true));
        sim.offerToPlayers("fill a socket", sim.oneOf(0, 2), client -> client.link.setWritable(false));
        sim.offerToPlayers("free a link", 3, SlowLinks::free);
    }

    @Override
    public void heal() {
        sim.env.clients().forEach(SlowLinks::free);
    }

    private static void free(MockClient client) {
        client.link.setStalled(false);
        client.link.setWritable(true);
    }
}
