package dev.loam.server.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.protocol.ChunkPos;
import dev.loam.protocol.Position;
import dev.loam.server.fixture.MockClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** At rest each client has its whole view and no more, every chunk at its latest, and the other players in place. */
final class Convergence implements Part {
    private final Simulation sim;

    Convergence(Simulation sim) {
        this.sim = sim;
    }

    @Override
    public void atRest() {
        Map<String, Position> everybody = new HashMap<>();
        sim.env.await(sim.env.admin().players()).forEach(player -> everybody.put(player.name(), player.position()));
        assertThat(sim.playing().keySet())
                .as("those who believe that they are in")
                .isEqualTo(everybody.keySet());
        assertThat(sim.env.clients()).as("connections").hasSize(everybody.size());
        sim.playing().forEach((name, client) -> {
            Map<String, Position> others = new HashMap<>(everybody);
            Position self = others.remove(name);
            client.crowd.requireTrueTo(self, others, client.welcome().getLimits());
            assertThat(client.position()).as("where %s is", name).isEqualTo(self);
            checkView(client);
        });
    }

    private void checkView(MockClient client) {
        Set<ChunkPos> held = client.chunks.positions();
        assertThat(client.hasWholeView()).as("the view was called whole").isTrue();
        assertThat(held.containsAll(client.sphere(client.radii().getLoadRadius())))
                .as("no holes")
                .isTrue();
        assertThat(client.sphere(client.radii().getUnloadRadius()).containsAll(held))
                .as("no strays")
                .isTrue();
        for (ChunkPos chunk : sim.history.chunks()) {
            if (held.contains(chunk) && !sim.damagedChunks.contains(chunk)) {
                sim.history.requireVoxels(chunk, sim.history.of(chunk).size(), client.chunks.voxels(chunk));
            }
        }
        sim.count("views converged");
    }
}
