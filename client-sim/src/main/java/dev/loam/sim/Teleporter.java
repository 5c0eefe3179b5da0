package dev.loam.sim;

import dev.loam.protocol.Position;
import dev.loam.sim.path.ScatterPath;

/** Jumps to new terrain on the tick after each whole view. */
final class Teleporter implements Behaviour {
    private final Position origin;
    private final ScatterPath path;
    private int jumps;

    Teleporter(Position origin, ScatterPath path) {
        this.origin = origin;
        this.path = path;
    }

    @Override
    public Position start() {
        return Route.place(origin, path.stop(0));
    }

    @Override
    public void act(Bot bot) {
        bot.teleport(Route.place(origin, path.stop(++jumps)));
    }
}
