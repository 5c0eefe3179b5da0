package dev.loam.sim;

import dev.loam.protocol.Position;

/** Follows its route from the moment of its first whole view, whether or not the terrain keeps up. */
final class Flier implements Behaviour {
    private final Route route;
    private int startMillis;

    Flier(Route route) {
        this.route = route;
    }

    @Override
    public Position start() {
        return route.at(0);
    }

    @Override
    public void onArrival(Bot bot) {
        startMillis = bot.stage.millis();
    }

    @Override
    public void act(Bot bot) {
        bot.move(route.at(bot.stage.millis() - startMillis));
    }
}
