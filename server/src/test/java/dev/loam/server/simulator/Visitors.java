package dev.loam.server.simulator;

import dev.loam.protocol.BlockPos;
import dev.loam.protocol.Position;
import dev.loam.protocol.Scope;
import dev.loam.server.fixture.MockClient;
import dev.loam.server.world.Arrival;
import java.util.EnumSet;
import java.util.List;

/** Players who join, perhaps in place of themselves, and walk, teleport, change their views and vanish. */
final class Visitors implements Part {
    private static final List<String> NAMES = List.of("ann", "bob", "cat", "dan", "eve");
    /** Few, so that players meet and come back; and on the corners of chunks, pages and regions. */
    private static final List<BlockPos> HAUNTS = List.of(
            new BlockPos(0, 0, 0),
            new BlockPos(0, 0, 0),
            new BlockPos(128, 0, 0),
            new BlockPos(-1L << 50, 0, 1L << 59));

    private final Simulation sim;

    Visitors(Simulation sim) {
        this.sim = sim;
        sim.offer("join", 15, this::join);
        sim.offerToPlayers("walk", 15, client -> client.move(near(client.position(), 12)));
        sim.offerToPlayers("teleport", sim.oneOf(2, 10), client -> client.teleport(anywhere()));
        sim.offerToPlayers("change the view", 2, client -> client.setViewDistance(sim.oneOf(0, 32, 64)));
        sim.offerSometimes("vanish", 2, () -> {
            if (!sim.env.clients().isEmpty()) {
                sim.pick(sim.env.clients()).leave();
            }
        });
    }

    private void join() {
        String name = sim.pick(NAMES);
        MockClient present = sim.players.get(name);
        if (present == null || !present.isConnected() || sim.chance(0.05)) {
            sim.connect(new Arrival(name, EnumSet.allOf(Scope.class), 0, sim.chance(0.5) ? anywhere() : null));
        }
    }

    private Position anywhere() {
        return near(Position.standingIn(sim.pick(HAUNTS)), 20);
    }

    private Position near(Position at, double blocks) {
        return at.plus(
                sim.random.nextDouble(-blocks, blocks),
                sim.random.nextDouble(-blocks, blocks),
                sim.random.nextDouble(-blocks, blocks));
    }
}
