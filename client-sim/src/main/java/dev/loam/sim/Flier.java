package dev.loam.sim;

import dev.loam.protocol.Fold;
import dev.loam.protocol.Position;

/** Follows its route from the moment of its first whole view, whether or not the terrain keeps up. */
final class Flier implements Behaviour {
    private final Route route;
    private int startMillis;

    /** All the edges crossed so far, so that on a planet it flies straight on. */
    private Fold crossed;

    Flier(Route route) {
        this.route = route;
        crossed = route.geometry().homeward(route.unfolded(0).block());
    }

    @Override
    public Position start() {
        return route.unfolded(0);
    }

    @Override
    public void onArrival(Bot bot) {
        startMillis = bot.stage.millis();
    }

    @Override
    public void act(Bot bot) {
        bot.move(follow(route.unfolded(bot.stage.millis() - startMillis)));
    }

    private Position follow(Position unfolded) {
        crossed = crossed.then(route.geometry().homeward(crossed.apply(unfolded.block())));
        return crossed.apply(unfolded);
    }
}
